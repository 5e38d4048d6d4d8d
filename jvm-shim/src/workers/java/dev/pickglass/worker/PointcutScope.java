package dev.pickglass.worker;

import java.util.ArrayList;
import java.util.List;
import org.aspectj.weaver.IHasPosition;
import org.aspectj.weaver.ResolvedType;
import org.aspectj.weaver.UnresolvedType;
import org.aspectj.weaver.World;
import org.aspectj.weaver.patterns.FormalBinding;
import org.aspectj.weaver.patterns.SimpleScope;

/** The types that a pointcut can name: as in Java for code, and its own package's for a string. */
final class PointcutScope extends SimpleScope {
  private final ResolvedType owner;

  /** In the order in which they hide one another. */
  private final List<String> prefixes = new ArrayList<>();

  PointcutScope(
      World world,
      ResolvedType owner,
      boolean isQuoted,
      List<String> imports,
      boolean wildcardsSeePackage) {
    super(world, FormalBinding.NONE);
    this.owner = owner;
    List<String> names = new ArrayList<>();
    List<String> onDemand = new ArrayList<>(List.of("java.lang."));
    if (!isQuoted) {
      for (ResolvedType outer = owner;
          outer != null;
          outer = outer.isNested() ? outer.getOuterClass() : null) {
        for (ResolvedType type = outer; type != null; type = type.getSuperclass()) {
          prefixes.add(type.getRawName() + "$");
        }
      }
      for (String name : imports) {
        (name.endsWith("*") ? onDemand : names).add(name.replace("*", ""));
      }
    }
    List<String> forWildcards = new ArrayList<>(prefixes);
    forWildcards.addAll(onDemand);
    String ownPackage = owner.getRawName().substring(0, owner.getRawName().lastIndexOf('.') + 1);
    if (wildcardsSeePackage) {
      forWildcards.add(ownPackage);
    }
    setImportedNames(names.toArray(new String[0]));
    setImportedPrefixes(forWildcards.toArray(new String[0]));
    prefixes.add(ownPackage);
    prefixes.addAll(onDemand);
    prefixes.add("");
  }

  @Override
  public UnresolvedType lookupType(String name, IHasPosition location) {
    List<String> candidates = new ArrayList<>();
    prefixes.stream()
        .filter(prefix -> prefix.endsWith("$"))
        .forEach(prefix -> candidates.add(prefix + name));
    for (String imported : getImportedNames()) {
      if (imported.endsWith("." + name)) {
        candidates.add(imported);
      }
    }
    prefixes.forEach(prefix -> candidates.add(prefix + name));
    return candidates.stream()
        .map(candidate -> getWorld().resolve(UnresolvedType.forName(candidate), true))
        .filter(type -> !type.isMissing())
        .findFirst()
        .orElse(ResolvedType.MISSING);
  }

  @Override
  public ResolvedType getEnclosingType() {
    return owner;
  }
}
