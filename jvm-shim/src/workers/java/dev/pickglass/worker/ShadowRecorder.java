package dev.pickglass.worker;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.aspectj.weaver.IClassFileProvider;
import org.aspectj.weaver.IUnwovenClassFile;
import org.aspectj.weaver.IWeaveRequestor;
import org.aspectj.weaver.ResolvedType;
import org.aspectj.weaver.Shadow;
import org.aspectj.weaver.ShadowMunger;
import org.aspectj.weaver.UnresolvedType;
import org.aspectj.weaver.World;
import org.aspectj.weaver.bcel.BcelWeaver;
import org.aspectj.weaver.bcel.UnwovenClassFile;
import org.aspectj.weaver.patterns.FormalBinding;
import org.aspectj.weaver.patterns.PerClause;
import org.aspectj.weaver.patterns.Pointcut;
import org.aspectj.weaver.patterns.SimpleScope;

/** Stands in for all advice during one weave. It is shown every shadow, and advises none. */
final class ShadowRecorder extends ShadowMunger {
  private final List<Shadow> shadows = new ArrayList<>();

  private ShadowRecorder(World world) {
    super(
        Pointcut.fromString("within(*)").resolve(new SimpleScope(world, FormalBinding.NONE)),
        0,
        0,
        null,
        ShadowMungerDeow);
  }

  static List<Shadow> record(BcelWeaver weaver, List<UnwovenClassFile> classes) throws IOException {
    ShadowRecorder recorder = new ShadowRecorder(weaver.getWorld());
    weaver.prepareForWeave();
    weaver.setShadowMungers(List.of(recorder));
    weaver.weave(new Input(classes));
    return recorder.shadows;
  }

  @Override
  public boolean match(Shadow shadow, World world) {
    shadows.add(shadow);
    return false;
  }

  @Override
  public ShadowMunger concretize(ResolvedType type, World world, PerClause clause) {
    return this;
  }

  @Override
  public ShadowMunger parameterizeWith(ResolvedType type, Map<String, UnresolvedType> variables) {
    return this;
  }

  @Override
  public void specializeOn(Shadow shadow) {}

  @Override
  public boolean implementOn(Shadow shadow) {
    return false;
  }

  @Override
  public Collection<ResolvedType> getThrownExceptions() {
    return List.of();
  }

  @Override
  public boolean mustCheckExceptions() {
    return false;
  }

  @Override
  public ResolvedType getConcreteAspect() {
    return null;
  }

  @Override
  public int compareTo(Object other) {
    return 0;
  }

  /** Hands the weaver the classes, and drops what it makes of them. */
  private record Input(List<UnwovenClassFile> classes)
      implements IClassFileProvider, IWeaveRequestor {
    @Override
    public Iterator<UnwovenClassFile> getClassFileIterator() {
      return classes.iterator();
    }

    @Override
    public IWeaveRequestor getRequestor() {
      return this;
    }

    @Override
    public boolean isApplyAtAspectJMungersOnly() {
      return false;
    }

    @Override
    public void acceptResult(IUnwovenClassFile result) {}

    @Override
    public void processingReweavableState() {}

    @Override
    public void addingTypeMungers() {}

    @Override
    public void weavingAspects() {}

    @Override
    public void weavingClasses() {}

    @Override
    public void weaveCompleted() {}
  }
}
