/**
 * Deploys behaviour contracts from a test or an aspect. Without the Pickglass agent, as in an IDE,
 * nothing here has any effect.
 */
package dev.pickglass.api;
