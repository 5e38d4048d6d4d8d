/**
 * The Maven plugin. It describes a module, attaches the agent to Surefire and Failsafe, and runs
 * {@code pickglass.jar}. It computes nothing.
 */
package dev.pickglass.maven;
