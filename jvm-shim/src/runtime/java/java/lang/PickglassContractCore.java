package java.lang;

/**
 * What the runtime of contracts asks of the native library. Not an API. No method throws. A test is
 * given by its unique id, which is empty for none.
 */
public interface PickglassContractCore {
  /**
   * Records what a test covered of a contract.
   *
   * @param words the test, the context, then each name and value that was given to {@code cover}
   * @param strings as {@link PickglassTally} packs them
   */
  void covered(int contract, int policy, String[] words, int[] steps, long[] strings);

  /**
   * Records a violation, and returns its message.
   *
   * @param words the test, the contract, the file, what was expected, what happened, then the
   *     class, method and source file in which it did
   * @param numbers the line in the file, that in the source, then the contract and line of each of
   *     the last messages
   * @param omitted how many messages came before those
   */
  String violated(String[] words, int[] numbers, long omitted);

  /** Says that no contract has this name, or else no policy, and which is nearest. */
  String unknown(String name, boolean isPolicy);
}
