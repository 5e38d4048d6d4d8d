package java.lang;

/**
 * What advice coverage's runtime asks of the native library. Not an API. No method throws, and a
 * slot that one returns can always be marked.
 */
public interface PickglassAdviceCore {
  /** The {@link #standing} of a class outside the project. */
  int LIBRARY = 0;

  /** That of a test class. */
  int TEST = 1;

  /** Whose the class with this name is. Any other answer than those two means the main code's. */
  int standing(String className);

  /** The first slot of the block for advice that was called from a row. */
  int enter(int row, int advice);

  /** The row of a chain that has one link, as {@link PickglassChains} describes it. */
  int row(String[] chain);

  /** Records a proxy's chain. Returns the number of its method, or -1 if that has no probe. */
  int chain(String[] chain);

  /**
   * The slot of a call that went past a proxy.
   *
   * @param names the bean's class, then the caller's class, method and source file
   */
  int bypass(int method, String[] names, int line);
}
