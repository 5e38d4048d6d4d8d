package kernel;

/** An AVL tree: recursion, allocation, and reads and writes of fields. */
final class Tree {
  private static final class Node {
    final int key;
    int height = 1;
    Node left;
    Node right;

    Node(int key) {
      this.key = key;
    }
  }

  private Node root;
  private int size;

  void add(int key) {
    root = add(root, key);
  }

  boolean contains(int key) {
    Node node = root;
    while (node != null && node.key != key) {
      node = key < node.key ? node.left : node.right;
    }
    return node != null;
  }

  int size() {
    return size;
  }

  int height() {
    return height(root);
  }

  private Node add(Node node, int key) {
    if (node == null) {
      size++;
      return new Node(key);
    }
    if (key < node.key) {
      node.left = add(node.left, key);
    } else if (key > node.key) {
      node.right = add(node.right, key);
    }
    return balance(node);
  }

  private static Node balance(Node node) {
    if (lean(node) > 1) {
      if (lean(node.left) < 0) {
        node.left = rotateLeft(node.left);
      }
      return rotateRight(node);
    }
    if (lean(node) < -1) {
      if (lean(node.right) > 0) {
        node.right = rotateRight(node.right);
      }
      return rotateLeft(node);
    }
    return measure(node);
  }

  private static Node rotateLeft(Node node) {
    Node top = node.right;
    node.right = top.left;
    top.left = measure(node);
    return measure(top);
  }

  private static Node rotateRight(Node node) {
    Node top = node.left;
    node.left = top.right;
    top.right = measure(node);
    return measure(top);
  }

  private static Node measure(Node node) {
    node.height = 1 + Math.max(height(node.left), height(node.right));
    return node;
  }

  private static int lean(Node node) {
    return height(node.left) - height(node.right);
  }

  private static int height(Node node) {
    return node == null ? 0 : node.height;
  }
}
