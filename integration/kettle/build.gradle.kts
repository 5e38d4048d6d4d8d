plugins {
    java
    id("dev.pickglass") version "0.1.0"
}

repositories { mavenCentral() }

// Around advice is inlined at compile time unless -Pweaving=... chooses another way.
val weaving = providers.gradleProperty("weaving").getOrElse("inlined")
val weavingOptions =
    when (weaving) {
        "inlined" -> listOf()
        "no-inline" -> listOf("-XnoInline")
        "load-time" -> listOf("-XterminateAfterCompilation")
        else -> error("weaving is inlined, no-inline or load-time, not $weaving")
    }

val ajc = configurations.create("ajc")
val weaver = configurations.create("weaver")

dependencies {
    ajc("org.aspectj:aspectjtools:1.9.27")
    weaver("org.aspectj:aspectjweaver:1.9.27")
    implementation("org.aspectj:aspectjrt:1.9.27")
    testImplementation("org.junit.jupiter:junit-jupiter:6.1.3")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

// ajc compiles everything, because the tests call methods that an aspect introduces.
fun compileWithAjc(sourceSet: SourceSet, sourceRoots: FileCollection, aspects: FileCollection) {
    val classes = layout.buildDirectory.dir("classes/aspectj/${sourceSet.name}")
    val libraries = sourceSet.compileClasspath
    val options = weavingOptions + listOf("-17", "-encoding", "UTF-8", "-Xlint:ignore")
    val compile =
        tasks.register<JavaExec>(sourceSet.getCompileTaskName("aspectj")) {
            classpath = ajc
            mainClass.set("org.aspectj.tools.ajc.Main")
            inputs.files(sourceRoots, libraries)
            outputs.dir(classes)
            args(options)
            argumentProviders.add(
                CommandLineArgumentProvider {
                    listOf("-sourceroots", sourceRoots.asPath, "-classpath", libraries.asPath) +
                        aspects.filter(File::exists).flatMap { listOf("-aspectpath", it.path) } +
                        listOf("-d", classes.get().asFile.path)
                }
            )
            doFirst { classes.get().asFile.deleteRecursively() }
        }
    tasks.named(sourceSet.compileJavaTaskName) { enabled = false }
    (sourceSet.output.classesDirs as ConfigurableFileCollection).setFrom(compile)
}

compileWithAjc(sourceSets["main"], files("src/main/java", "src/main/aspect"), aspects = files())
compileWithAjc(sourceSets["test"], files("src/test/java"), sourceSets["main"].output.classesDirs)

tasks.test {
    useJUnitPlatform()
    if (weaving == "load-time") {
        classpath += weaver
        jvmArgs("-javaagent:${weaver.singleFile}")
    }
}
