package btree;

import java.util.ArrayList;
import java.util.List;

/** A leaf has no children. Any other node has one more than it has keys. */
class BNode {
  private static final int MAX_KEYS = 3;

  private final List<Integer> keys = new ArrayList<>();
  private final List<BNode> children = new ArrayList<>();

  BNode(BNode onlyChild) {
    if (onlyChild != null) {
      children.add(onlyChild);
    }
  }

  boolean isFull() {
    return keys.size() >= MAX_KEYS;
  }

  void insert(int key) {
    if (children.isEmpty()) {
      insertKey(key);
      return;
    }
    int index = findNode(key);
    if (children.get(index).isFull()) {
      splitChild(index);
      index += key > keys.get(index) ? 1 : 0;
    }
    children.get(index).insert(key);
  }

  private void insertKey(int key) {
    keys.add(rank(key), key);
  }

  private int findNode(int key) {
    return rank(key);
  }

  private int rank(int key) {
    int rank = 0;
    while (rank < keys.size() && keys.get(rank) < key) {
      rank++;
    }
    return rank;
  }

  void splitChild(int index) {
    BNode child = children.get(index);
    BNode sibling = new BNode(null);
    int middle = child.keys.size() / 2;
    moveTail(child.keys, middle + 1, sibling.keys);
    moveTail(child.children, middle + 1, sibling.children);
    keys.add(index, child.keys.remove(middle));
    children.add(index + 1, sibling);
  }

  private static <T> void moveTail(List<T> from, int start, List<T> to) {
    while (from.size() > start) {
      to.add(from.remove(start));
    }
  }

  void collect(List<Integer> all) {
    for (int at = 0; at <= keys.size(); at++) {
      if (!children.isEmpty()) {
        children.get(at).collect(all);
      }
      if (at < keys.size()) {
        all.add(keys.get(at));
      }
    }
  }
}
