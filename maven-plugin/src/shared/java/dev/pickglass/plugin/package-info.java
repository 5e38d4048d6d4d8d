/**
 * What the Maven and Gradle plugins have in common: writing {@code project.toml} and running {@code
 * pickglass.jar}. It must not know either build tool, and never loads the native library.
 */
package dev.pickglass.plugin;
