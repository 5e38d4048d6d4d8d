/**
 * The Gradle plugin. It describes a project, attaches the agent to its {@code Test} tasks, and runs
 * {@code pickglass.jar}. It computes nothing.
 */
package dev.pickglass.gradle;
