package dev.pickglass.gradle;

import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ConfigurationPublications;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.attributes.AttributeContainer;
import org.gradle.api.attributes.Category;
import org.gradle.api.attributes.VerificationType;
import org.gradle.api.file.FileCollection;

/** What a measured project offers to the others. No project reads another's state. */
enum Variant {
  /** The folders of its main classes. */
  CLASSES("pickglassClassesElements", "pickglass-classes"),
  /** Its {@code project.toml}, once its tests have run. */
  DESCRIPTION("pickglassDescriptionElements", "pickglass-description");

  private final String configuration;
  private final String type;

  Variant(String configuration, String type) {
    this.configuration = configuration;
    this.type = type;
  }

  ConfigurationPublications offer(Project project) {
    Configuration elements = project.getConfigurations().create(configuration);
    elements.setDescription("For Pickglass in the build's other projects.");
    elements.setCanBeResolved(false);
    describe(project, elements.getAttributes());
    return elements.getOutgoing();
  }

  /** That of each project among the dependencies that offers it. */
  FileCollection among(Project project, Configuration dependencies) {
    return dependencies
        .getIncoming()
        .artifactView(
            view -> {
              view.withVariantReselection();
              view.setLenient(true);
              view.componentFilter(ProjectComponentIdentifier.class::isInstance);
              describe(project, view.getAttributes());
            })
        .getFiles();
  }

  void describe(Project project, AttributeContainer attributes) {
    attributes.attribute(
        Category.CATEGORY_ATTRIBUTE,
        project.getObjects().named(Category.class, Category.VERIFICATION));
    attributes.attribute(
        VerificationType.VERIFICATION_TYPE_ATTRIBUTE,
        project.getObjects().named(VerificationType.class, type));
  }
}
