package btree;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BTreeTest {
  @Test
  void keepsItsKeysSorted() {
    List<Integer> sorted = IntStream.range(0, 200).boxed().toList();
    List<Integer> shuffled = new ArrayList<>(sorted);
    Collections.shuffle(shuffled, new Random(1));
    BTree tree = new BTree();
    shuffled.forEach(tree::add);
    assertEquals(sorted, tree.keys());
  }
}
