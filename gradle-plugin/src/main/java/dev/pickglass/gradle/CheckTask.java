package dev.pickglass.gradle;

import java.io.IOException;
import java.util.function.Consumer;
import org.gradle.api.tasks.CacheableTask;

/** Fails the build if its tests miss a threshold, or advice matches other than is listed. */
@CacheableTask
public abstract class CheckTask extends CommandTask implements ModuleTask {
  @Override
  boolean hasWork() {
    return !runs().isEmpty();
  }

  @Override
  String stamp() throws IOException {
    module().describe(module().projectFile(), runs(), getRuns().get().mutationKeys());
    return module().stamp("check", module().projectFile());
  }

  @Override
  void perform(Consumer<String> output) throws IOException {
    module().run("check", module().projectFile(), output);
  }
}
