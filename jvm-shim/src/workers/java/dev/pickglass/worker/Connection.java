package dev.pickglass.worker;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A warm worker's line to the core. The {@code workers} crate describes the messages.
 *
 * <p>It is a socket because tests use the standard streams. When it closes, however the core ended,
 * the worker ends too, with all that it started.
 */
final class Connection {
  private static final long SECONDS_BETWEEN_WEIGHINGS = 10;
  private static final long LEAST_GROWTH = 128L << 20;

  /** Answers one request. */
  interface Service {
    List<String> answer(String verb, List<String> arguments) throws Exception;
  }

  private final BlockingQueue<List<String>> requests = new LinkedBlockingQueue<>();
  private final DataOutputStream out;
  private long weighedAt = System.nanoTime();
  private long firstWeight;

  private Connection(Socket socket) throws IOException {
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
  }

  /** Reads the port and the password from standard input, and answers requests for ever. */
  static void serve(Service service) throws IOException {
    String[] address = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split(" ");
    Socket socket = new Socket(Proxy.NO_PROXY);
    socket.connect(
        new InetSocketAddress(InetAddress.getByName("127.0.0.1"), Integer.parseInt(address[0])));
    socket.setTcpNoDelay(true);
    Connection connection = new Connection(socket);
    Thread reader = new Thread(() -> connection.listen(socket), "pickglass");
    reader.setDaemon(true);
    reader.start();
    connection.send(List.of(address[1]));
    while (true) {
      connection.send(connection.answerNext(service));
    }
  }

  private List<String> answerNext(Service service) {
    List<String> request = null;
    while (request == null) {
      try {
        request = requests.take();
      } catch (InterruptedException leftByATest) {
        // Taking it has cleared the flag.
      }
    }
    List<String> reply = new ArrayList<>();
    try {
      reply.addAll(service.answer(request.get(0), request.subList(1, request.size())));
      reply.add(0, hasGrown() ? "worn" : "ok");
    } catch (Exception | Error fault) {
      return List.of(
          "fault", fault + " at " + Stream.of(fault.getStackTrace()).findFirst().orElse(null));
    }
    return reply;
  }

  /** Libraries keep class loaders and mocks alive, and only a new JVM is rid of them. */
  private boolean hasGrown() {
    if (System.nanoTime() - weighedAt < TimeUnit.SECONDS.toNanos(SECONDS_BETWEEN_WEIGHINGS)) {
      return false;
    }
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    long weight = memory.getHeapMemoryUsage().getUsed() + memory.getNonHeapMemoryUsage().getUsed();
    weighedAt = System.nanoTime();
    firstWeight = firstWeight == 0 ? weight : firstWeight;
    return weight > firstWeight + Math.max(firstWeight, LEAST_GROWTH);
  }

  private void listen(Socket socket) {
    try {
      DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      while (true) {
        List<String> request = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
          request.add(new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8));
        }
        requests.add(request);
      }
    } catch (IOException closed) {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private void send(List<String> message) throws IOException {
    out.writeInt(message.size());
    for (String part : message) {
      byte[] bytes = part.getBytes(StandardCharsets.UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
    out.flush();
  }
}
