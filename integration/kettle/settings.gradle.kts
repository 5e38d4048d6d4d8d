pluginManagement { repositories { mavenLocal(); gradlePluginPortal() } }

rootProject.name = "kettle"
