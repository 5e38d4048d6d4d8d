package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.lang.reflect.Array;
import java.nio.Buffer;

/** The coarse summary of a call that has no model: all that goes in may affect all that comes out. */
final class PickglassSummaries {
  private PickglassSummaries() {}

  /** For a method that answers a question. It may still write to a buffer that it is given. */
  static int summary(PickglassFrame frame, Object value) {
    if (value != null && value == frame.object(0)) {
      absorb(frame);
      return frame.label(0);
    }
    int label = coarse(union(frame.label(0), inside(frame, 0), given(frame)));
    fillBuffers(frame, label);
    if (isStream(value) && isStream(frame.object(0))) {
      PickglassBoxes.obtain(value).show(PickglassBoxes.obtain(frame.object(0)), PickglassBox.PART);
    }
    return label;
  }

  /** For a method that may keep its other operands in its first. */
  static int absorb(PickglassFrame frame) {
    int given = given(frame);
    int label = coarse(union(frame.label(0), inside(frame, 0), given));
    change(frame.object(0), coarse(union(given, frame.callPc)));
    fillBuffers(frame, label);
    return label;
  }

  /** For a constructor. One stream around another shares its labels. */
  static int built(PickglassFrame frame, Object object) {
    for (int position = 1; position < frame.count; position++) {
      if (isStream(frame.object(position))) {
        PickglassBox inner = PickglassBoxes.obtain(frame.object(position));
        PickglassBoxes.obtain(object).show(inner, PickglassBox.PART);
        break;
      }
    }
    return coarse(given(frame));
  }

  /** For a method that reads objects in a way that no probe sees, as serialization does. */
  static int inspect(PickglassFrame frame) {
    int label = 0;
    for (int position = 0; position < frame.count; position++) {
      label = union(label, PickglassContents.inspect(frame.object(position)));
    }
    frame.result = union(frame.result, label);
    return absorb(frame);
  }

  /** Something has changed an object in a way that is not known. */
  static void change(Object object, int label) {
    int nature = PickglassKinds.nature(object);
    if (nature == PickglassKind.ARRAY) {
      PickglassArrays.mix(object, 0, Array.getLength(object), label);
    } else if (nature != PickglassKind.SCALAR) {
      boolean isNeeded = label != 0 && nature != PickglassKind.LAMBDA;
      PickglassBox box = isNeeded ? PickglassBoxes.obtain(object) : PickglassBoxes.find(object);
      if (box != null) {
        box.owner().mix(label);
      }
    }
  }

  /** What callbacks have returned, and the operands after the first with what is in them. */
  private static int given(PickglassFrame frame) {
    int label = union(frame.result, frame.labelsFrom(1));
    for (int position = 1; position < frame.count; position++) {
      label = union(label, inside(frame, position));
    }
    return label;
  }

  private static int inside(PickglassFrame frame, int position) {
    if (PickglassContents.isRange(frame, position)) {
      return PickglassContents.range(frame, position);
    }
    Object operand = frame.object(position);
    // A small container may hold others, and going through it costs little.
    int size = PickglassContainers.count(operand);
    return size >= 0 && size <= 64
        ? PickglassContents.deep(operand)
        : PickglassContents.shallow(operand);
  }

  private static void fillBuffers(PickglassFrame frame, int label) {
    boolean isRead =
        frame.object(0) instanceof InputStream
            || frame.object(0) instanceof Readable
            || frame.object(0) instanceof Buffer
            || frame.object(0) instanceof CharSequence
            || frame.object(0) instanceof java.io.DataInput;
    for (int position = 1; position < frame.count && label != 0; position++) {
      Object operand = frame.object(position);
      if (isRead && PickglassContents.isRange(frame, position)) {
        int offset = frame.number(position + 1);
        PickglassArrays.mix(operand, offset, offset + frame.number(position + 2), label);
      } else if (isRead && (operand instanceof byte[] || operand instanceof char[])
          || operand instanceof Appendable
          || operand instanceof OutputStream
          || operand instanceof Buffer
          || PickglassKinds.nature(operand) == PickglassKind.LAMBDA) {
        change(operand, label);
      }
    }
  }

  private static boolean isStream(Object object) {
    return object instanceof Appendable
        || object instanceof OutputStream
        || object instanceof InputStream
        || object instanceof Reader
        || object instanceof Buffer;
  }
}
