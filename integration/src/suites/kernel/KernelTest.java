package kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** Three parts that take about as long as each other without an agent. */
class KernelTest {
  /** Each test grows, so that the end of a test cannot be what keeps memory down. */
  private static final int LENGTH = Integer.getInteger("kernel.length", 1);

  private static final int LINES = 200;
  private static final int SIZE = 4096;

  @Test
  void tokenizer() {
    for (int round = 0; round < 12_000 * LENGTH; round++) {
      String line = "total2 = (price + " + round + ") * rate; log(\"a \\\"quoted\\\" word\");\n";
      Tokenizer tokenizer = new Tokenizer(line.repeat(LINES));
      long sum = 0;
      int letters = 0;
      for (var kind = tokenizer.next(); kind != Tokenizer.Kind.END; kind = tokenizer.next()) {
        if (kind == Tokenizer.Kind.NUMBER) {
          sum += tokenizer.number();
        } else if (kind != Tokenizer.Kind.SYMBOL) {
          letters += tokenizer.word().length();
        }
      }
      assertEquals((long) round * LINES, sum);
      assertEquals("total2priceratelog a quoted word.".length() * LINES, letters);
    }
  }

  @Test
  void tree() {
    for (int round = 0; round < 1_500 * LENGTH; round++) {
      Tree tree = new Tree();
      // Modulo a power of two, this sequence comes to every key once.
      for (int count = 0, key = round; count < SIZE; count++) {
        key = (key * 1_664_525 + 2 * round + 1) & (SIZE - 1);
        tree.add(key);
      }
      int found = 0;
      for (int key = 0; key < SIZE; key++) {
        found += tree.contains(key) ? 1 : 0;
      }
      assertEquals(SIZE, found);
      assertEquals(SIZE, tree.size());
      assertFalse(tree.contains(SIZE));
      assertTrue(tree.height() < 18);
    }
  }

  @Test
  void arrays() {
    for (int round = 0; round < 3_000 * LENGTH; round++) {
      Series series = new Series(SIZE, round);
      assertEquals(SIZE / 64, series.histogram()[round % 64]);
      series.sort();
      assertEquals((SIZE - 1L) * SIZE * (2 * SIZE - 1) / 6, series.weightedSum());
    }
  }
}
