//! Every version that the tests and tasks pin, with the Maven coordinates that carry it.
//!
//! Coordinates are `group:artifact:version`, with an optional `:classifier`.

/// The Java releases that the full test run covers.
pub const JAVA_RELEASES: [u32; 2] = [17, 25];

/// From npm.
pub const AXE_CORE: &str = "4.10.3";

pub const ASPECTJ: &str = "1.9.27";
pub const ASPECTJ_RUNTIME: &str = "org.aspectj:aspectjrt:1.9.27";
pub const ASPECTJ_TOOLS: &str = "org.aspectj:aspectjtools:1.9.27";
pub const ASPECTJ_WEAVER: &str = "org.aspectj:aspectjweaver:1.9.27";

/// From before the weaver could read a dynamic constant.
pub const OLD_ASPECTJ_WEAVER: &str = "org.aspectj:aspectjweaver:1.9.5";

pub const JACOCO_AGENT: &str = "org.jacoco:org.jacoco.agent:0.8.16:runtime";
/// Needs its dependencies: fetch it with [`crate::maven::classpath`].
pub const JACOCO_CLI: &str = "org.jacoco:org.jacoco.cli:0.8.16";

/// What reads the exports: JaCoCo's DTD, OASIS's schema of SARIF, Sonar's importer, and a parser of GitHub's Markdown.
pub const EXPORT_READERS: [&str; 6] = [
    "org.jacoco:org.jacoco.report:0.8.16",
    "com.contrastsecurity:java-sarif:2.0",
    "org.sonarsource.jacoco:sonar-jacoco-plugin:1.3.0.1538",
    "org.commonmark:commonmark-ext-gfm-tables:0.33.0",
    "org.commonmark:commonmark-ext-gfm-strikethrough:0.33.0",
    "org.commonmark:commonmark-ext-autolink:0.33.0",
];
/// From npm.
pub const MUTATION_REPORT_SCHEMA: &str = "mutation-testing-report-schema@3.9.0";

pub const PIT: [&str; 2] = [
    "org.pitest:pitest-command-line:1.30.2",
    "org.pitest:pitest-junit5-plugin:1.2.3",
];

pub const JUNIT_4: &str = "junit:junit:4.13.2";
/// One jar with the console launcher, Jupiter, Vintage and JUnit 4.
pub const JUNIT_5_CONSOLE: &str = "org.junit.platform:junit-platform-console-standalone:1.14.5";
/// One jar with the console launcher, Jupiter, Vintage and JUnit 4.
pub const JUNIT_6_CONSOLE: &str = "org.junit.platform:junit-platform-console-standalone:6.1.3";
pub const TESTNG: &str = "org.testng:testng:7.12.0";

pub const ASM_TREE: &str = "org.ow2.asm:asm-tree:9.10.1";
pub const ASSERTJ: &str = "org.assertj:assertj-core:3.27.6";
pub const GROOVY: &str = "org.apache.groovy:groovy:4.0.31";
pub const GSON: &str = "com.google.code.gson:gson:2.13.2";
pub const H2: &str = "com.h2database:h2:2.5.252";
pub const HAMCREST: &str = "org.hamcrest:hamcrest:3.0";
pub const JACKSON: &str = "com.fasterxml.jackson.core:jackson-databind:2.20.1";
pub const MOCKITO: &str = "org.mockito:mockito-core:5.24.0";
pub const SPRING_AOP: &str = "org.springframework:spring-aop:7.0.1";
pub const SPRING_CONTEXT: &str = "org.springframework:spring-context:7.0.1";
/// The releases of Spring Boot 3 and 4 that are tried.
pub const SPRING_BOOTS: [&str; 2] = ["4.2.0", "3.5.16"];
pub const SPRING_RETRY: &str = "org.springframework.retry:spring-retry:2.0.13";
/// What a test with MockMvc needs.
pub const SPRING_WEB_TESTS: &[&str] = &[
    "org.springframework:spring-webmvc:7.0.5",
    "org.springframework:spring-test:7.0.5",
    "jakarta.servlet:jakarta.servlet-api:6.1.0",
    ASSERTJ,
    HAMCREST,
];
/// Runs TestNG's tests on the JUnit Platform.
pub const TESTNG_ENGINE: &str = "org.junit.support:testng-engine:1.1.0";
pub const PLANTUML: &str = "net.sourceforge.plantuml:plantuml-mit:1.2026.10";
pub const TRUTH: &str = "com.google.truth:truth:1.4.5";

pub const MAVEN_DEPENDENCY_PLUGIN: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1";

/// The last release that runs on JDK 17.
pub const GOOGLE_JAVA_FORMAT: &str =
    "com.google.googlejavaformat:google-java-format:1.28.0:all-deps";
/// The last release that runs on JDK 17.
pub const CHECKSTYLE: &str = "com.puppycrawl.tools:checkstyle:12.3.1";
pub const TYPESCRIPT: &str = "5.9.3";

pub const COMMONS_CLI: &str = "commons-cli:commons-cli:1.11.0";
/// The test dependencies in the POM of [`COMMONS_CLI`], and the launcher that Surefire would add.
pub const COMMONS_CLI_TEST_LIBRARIES: &[&str] = &[
    "org.junit.platform:junit-platform-launcher:1.13.4",
    "org.junit.jupiter:junit-jupiter:5.13.4",
    "org.junit.jupiter:junit-jupiter-api:5.13.4",
    "org.junit.jupiter:junit-jupiter-params:5.13.4",
    "org.junit-pioneer:junit-pioneer:1.9.1",
    "commons-io:commons-io:2.21.0",
    "org.apache.commons:commons-text:1.14.0",
    "org.mockito:mockito-core:4.11.0",
];

pub const COMMONS_CODEC: &str = "commons-codec:commons-codec:1.22.0";
/// The test dependencies in the POM of [`COMMONS_CODEC`], and the launcher that Surefire would add.
pub const COMMONS_CODEC_TEST_LIBRARIES: &[&str] = &[
    "org.junit.platform:junit-platform-launcher:1.13.4",
    "org.junit.jupiter:junit-jupiter:5.13.4",
    "commons-io:commons-io:2.21.0",
    COMMONS_LANG,
];

pub const COMMONS_LANG: &str = "org.apache.commons:commons-lang3:3.20.0";
/// The test dependencies in the POM of [`COMMONS_LANG`], and the launcher that Surefire would add.
pub const COMMONS_LANG_TEST_LIBRARIES: &[&str] = &[
    "org.junit.platform:junit-platform-launcher:1.13.4",
    "org.junit.jupiter:junit-jupiter:5.13.4",
    "org.junit.jupiter:junit-jupiter-api:5.13.4",
    "org.junit.jupiter:junit-jupiter-params:5.13.4",
    "org.junit-pioneer:junit-pioneer:1.9.1",
    "org.easymock:easymock:5.6.0",
    "org.apache.commons:commons-text:1.14.0",
    "org.openjdk.jmh:jmh-core:1.37",
    "com.google.code.findbugs:jsr305:3.0.2",
];

/// A Gradle release, as each of its two sources names it.
#[derive(Clone, Copy, Debug)]
pub struct GradleRelease {
    pub version: &'static str,
    pub conda_version: &'static str,
    /// The published checksum of `gradle-<version>-bin.zip`.
    pub sha256: &'static str,
}

pub const GRADLE: GradleRelease = GradleRelease {
    version: "9.3.1",
    conda_version: "9.3.1",
    sha256: "b266d5ff6b90eada6dc3b20cb090e3731302e553a27c5d3e4df1f0d76beaff06",
};

pub const OLDER_GRADLE: GradleRelease = GradleRelease {
    version: "8.9",
    conda_version: "8.9.0",
    sha256: "d725d707bfabd4dfdc958c624003b3c80accc03f7037b5122c4b1d0ef15cecab",
};

/// A release for which conda-forge has the standard libraries of Linux and macOS on both processors.
pub const CROSS_RUST: &str = "1.94.0";
/// The cross linker, as its makers publish it on PyPI.
pub const CROSS_LINKER: [&str; 2] = ["cargo-zigbuild==0.24.1", "ziglang==0.15.2"];
