<?xml version="1.0" encoding="UTF-8"?>
<!-- Not @Named: the scanner of Maven 3.8 silently passes over classes compiled for Java 17. -->
<component-set>
  <components>
    <component>
      <role>org.apache.maven.AbstractMavenLifecycleParticipant</role>
      <role-hint>pickglass</role-hint>
      <implementation>dev.pickglass.maven.LifecycleParticipant</implementation>
    </component>
  </components>
</component-set>
