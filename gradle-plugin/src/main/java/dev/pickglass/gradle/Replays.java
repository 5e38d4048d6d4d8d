package dev.pickglass.gradle;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.gradle.api.Project;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;
import org.gradle.build.event.BuildEventsListenerRegistry;
import org.gradle.tooling.events.FinishEvent;
import org.gradle.tooling.events.OperationCompletionListener;
import org.gradle.tooling.events.task.TaskFinishEvent;
import org.gradle.tooling.events.task.TaskSuccessResult;

/** Has a task that was up to date, or came from the cache, say again what it said when it ran. */
public abstract class Replays
    implements BuildService<BuildServiceParameters.None>, OperationCompletionListener {
  private final Map<String, Runnable> byTask = new ConcurrentHashMap<>();

  static Provider<Replays> register(Project project, BuildEventsListenerRegistry events) {
    // Projects that load the plugin apart cannot share a service.
    String name = "pickglassReplays" + System.identityHashCode(Replays.class);
    Provider<Replays> replays =
        project.getGradle().getSharedServices().registerIfAbsent(name, Replays.class, it -> {});
    events.onTaskCompletion(replays);
    return replays;
  }

  void expect(String task, Runnable replay) {
    byTask.put(task, replay);
  }

  @Override
  public void onFinish(FinishEvent event) {
    if (event instanceof TaskFinishEvent task) {
      Runnable replay = byTask.remove(task.getDescriptor().getTaskPath());
      if (replay != null
          && task.getResult() instanceof TaskSuccessResult result
          && (result.isUpToDate() || result.isFromCache())) {
        replay.run();
      }
    }
  }
}
