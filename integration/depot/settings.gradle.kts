pluginManagement { repositories { mavenLocal(); gradlePluginPortal() } }

plugins { id("dev.pickglass") version "0.1.0" }

dependencyResolutionManagement { repositories { mavenCentral() } }

rootProject.name = "depot"

include("api", "stock", "acceptance")
