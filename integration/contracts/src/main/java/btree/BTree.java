package btree;

import java.util.ArrayList;
import java.util.List;

/** Sorted numbers. A full node is split on the way down, so a leaf always has room. */
public class BTree {
  private BNode root = new BNode(null);

  /*@launch {{ deploy TreeInsertion(key, this); }} */
  public void add(int key) {
    if (root.isFull()) {
      root = new BNode(root);
      root.splitChild(0);
    }
    root.insert(key);
  }

  public List<Integer> keys() {
    List<Integer> keys = new ArrayList<>();
    root.collect(keys);
    return keys;
  }
}
