package lift;

class Door {
  private boolean closed;

  void close() {
    closed = true;
  }

  boolean isClosed() {
    return closed;
  }
}
