<?xml version="1.0" encoding="UTF-8"?>
<!--
  Built by `cargo xtask dist`, which gives the version as -Drevision and writes the published POM,
  with its run-time dependency on dev.pickglass:pickglass.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.pickglass</groupId>
  <artifactId>pickglass-maven-plugin</artifactId>
  <version>${revision}</version>
  <packaging>maven-plugin</packaging>

  <name>Pickglass</name>
  <description>Reports what a JVM test suite would fail to notice.</description>

  <prerequisites>
    <maven>${oldest.maven}</maven>
  </prerequisites>

  <properties>
    <revision>0-SNAPSHOT</revision>
    <oldest.maven>3.8.7</oldest.maven>
    <plugin.tools.version>3.16.0</plugin.tools.version>
    <build.folder>${project.basedir}/target</build.folder>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>1980-02-01T00:00:00Z</project.build.outputTimestamp>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <version>${oldest.maven}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven.plugin-tools</groupId>
      <artifactId>maven-plugin-annotations</artifactId>
      <version>${plugin.tools.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${build.folder}</directory>
    <finalName>${project.artifactId}</finalName>
    <!-- Holds main/java, and shared/java, which the Gradle plugin compiles too. -->
    <sourceDirectory>src</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <proc>none</proc>
          <compilerArgs>
            <arg>-Xlint:all</arg>
            <arg>-Werror</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>${plugin.tools.version}</version>
        <configuration>
          <goalPrefix>pickglass</goalPrefix>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <archive>
            <addMavenDescriptor>false</addMavenDescriptor>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
