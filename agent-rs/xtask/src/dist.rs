//! `cargo xtask dist`: the jars and both plugins as a Maven repository.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use sha1_smol::Sha1;

use crate::platform::Platform;
use crate::workspace::{VERSION, Workspace};
use crate::{jar, plugins};

const GROUP: &str = "dev.pickglass";

/// With neither option, the jar is for this machine alone.
#[derive(Default, clap::Args)]
pub struct Options {
    /// Put the libraries of all five platforms in the jar (needs cargo-zigbuild)
    #[arg(long, conflicts_with = "platforms")]
    all_platforms: bool,
    /// Put only these platforms' libraries in the jar (needs cargo-zigbuild)
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    platforms: Vec<Platform>,
}

impl Options {
    fn platforms(&self) -> Vec<Platform> {
        let all = Platform::value_variants().iter().copied();
        all.filter(|platform| self.all_platforms || self.platforms.contains(platform))
            .collect()
    }
}

/// An artifact's files in the repository.
pub struct Published {
    pub pom: PathBuf,
    /// The jar, or the POM again where that is all there is.
    pub file: PathBuf,
}

struct Artifact {
    name: &'static str,
    packaging: &'static str,
    jar: Option<PathBuf>,
    /// The name of the one artifact that it needs.
    dependency: Option<&'static str>,
}

/// Builds everything and writes the repository afresh.
pub fn dist(workspace: &Workspace, options: &Options) -> Result<Vec<Published>> {
    let jar = jar::build_for(workspace, &options.platforms())?;
    let artifacts = [
        Artifact {
            name: "pickglass-maven-plugin",
            packaging: "maven-plugin",
            jar: Some(plugins::build_maven_plugin(workspace)?),
            dependency: Some("pickglass"),
        },
        Artifact {
            name: "pickglass-gradle-plugin",
            packaging: "jar",
            jar: Some(plugins::build_gradle_plugin(workspace, &jar)?),
            dependency: None,
        },
        // The marker by which Gradle finds a plugin from its id.
        Artifact {
            name: "dev.pickglass.gradle.plugin",
            packaging: "pom",
            jar: None,
            dependency: Some("pickglass-gradle-plugin"),
        },
        Artifact {
            name: "pickglass-api",
            packaging: "jar",
            jar: Some(jar::build_api(workspace)?),
            dependency: None,
        },
        Artifact {
            name: "pickglass",
            packaging: "jar",
            jar: Some(jar),
            dependency: None,
        },
    ];
    let repository = workspace.dist().join("repository");
    if repository.exists() {
        fs::remove_dir_all(&repository)?;
    }
    let group = repository.join(GROUP.replace('.', "/"));
    artifacts.iter().map(|each| each.publish(&group)).collect()
}

impl Artifact {
    fn publish(&self, group: &Path) -> Result<Published> {
        let name = self.name;
        let folder = group.join(name).join(VERSION);
        fs::create_dir_all(&folder)?;
        let metadata = group.join(name).join("maven-metadata.xml");
        write_with_checksum(&metadata, self.metadata().as_bytes())?;
        let pom = folder.join(format!("{name}-{VERSION}.pom"));
        write_with_checksum(&pom, self.pom().as_bytes())?;
        let mut file = pom.clone();
        if let Some(jar) = &self.jar {
            file.set_extension("jar");
            write_with_checksum(&file, &fs::read(jar)?)?;
        }
        Ok(Published { pom, file })
    }

    fn pom(&self) -> String {
        let Self {
            name, packaging, ..
        } = self;
        let license = env!("CARGO_PKG_LICENSE");
        let dependencies = self.dependency.map_or_else(String::new, |dependency| {
            format!(
                "
  <dependencies>
    <dependency>
      <groupId>{GROUP}</groupId>
      <artifactId>{dependency}</artifactId>
      <version>{VERSION}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>"
            )
        });
        format!(
            r#"<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>{GROUP}</groupId>
  <artifactId>{name}</artifactId>
  <version>{VERSION}</version>
  <packaging>{packaging}</packaging>
  <licenses>
    <license>
      <name>{license}</name>
    </license>
  </licenses>{dependencies}
</project>
"#
        )
    }

    fn metadata(&self) -> String {
        let name = self.name;
        format!(
            "<metadata>
  <groupId>{GROUP}</groupId>
  <artifactId>{name}</artifactId>
  <versioning>
    <release>{VERSION}</release>
    <versions>
      <version>{VERSION}</version>
    </versions>
  </versioning>
</metadata>
"
        )
    }
}

fn write_with_checksum(path: &Path, content: &[u8]) -> Result<()> {
    fs::write(path, content)?;
    let checksum = Sha1::from(content).digest().to_string();
    Ok(fs::write(path.with_added_extension("sha1"), checksum)?)
}
