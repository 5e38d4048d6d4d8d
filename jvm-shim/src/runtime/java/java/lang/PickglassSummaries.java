package java.lang;

import static java.lang.PickglassLabels.coarse;
import static java.lang.PickglassLabels.union;

import java.lang.reflect.Array;

/**
 * The coarse summary of a call that has no model: all that goes in may affect all that comes out.
 */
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
    if (value != null && isStream(frame.object(0)) && isStream(value)) {
      PickglassBoxes.obtain(value).show(PickglassBoxes.obtain(frame.object(0)), PickglassBox.PART);
    }
    return label;
  }

  /** For a method that may keep its other operands in its first. */
  static int absorb(PickglassFrame frame) {
    int given = given(frame);
    int label = coarse(union(frame.label(0), inside(frame, 0), given));
    change(frame.object(0), coarse(union(given, frame.callPc())));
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
      PickglassBox box = PickglassBoxes.obtain(object, nature == PickglassKind.LAMBDA ? 0 : label);
      if (box != null) {
        box.owner().mix(label);
      }
    }
  }

  /** What callbacks have returned, and the operands after the first with what is in them. */
  private static int given(PickglassFrame frame) {
    int label = union(frame.result, frame.labelsFrom(1));
    for (int position = 1; position < frame.count && frame.hasArguments(); position++) {
      label = union(label, inside(frame, position));
    }
    return label;
  }

  private static int inside(PickglassFrame frame, int position) {
    if (PickglassContents.isRange(frame, position)) {
      return PickglassContents.range(frame, position);
    }
    Object operand = frame.object(position);
    if (operand == null) {
      return 0;
    }
    if (position == 0 && frame.isOnPlainObject()) {
      PickglassBox box = PickglassBoxes.owner(operand);
      return box == null ? 0 : operand instanceof Throwable ? box.whole : box.anything();
    }
    // A small container may hold others, and going through it costs little.
    int size = PickglassContainers.count(operand);
    return size >= 0 && size <= 64
        ? PickglassContents.deep(operand)
        : PickglassContents.shallow(operand);
  }

  private static void fillBuffers(PickglassFrame frame, int label) {
    if (label == 0 || !frame.hasArguments()) {
      return;
    }
    boolean isRead = PickglassKinds.has(frame.object(0), PickglassKind.READABLE);
    for (int position = 1; position < frame.count; position++) {
      Object operand = frame.object(position);
      if (isRead && PickglassContents.isRange(frame, position)) {
        int offset = frame.number(position + 1);
        PickglassArrays.mix(operand, offset, offset + frame.number(position + 2), label);
      } else if (isRead && (operand instanceof byte[] || operand instanceof char[])
          || PickglassKinds.has(operand, PickglassKind.FILLABLE)) {
        change(operand, label);
      }
    }
  }

  private static boolean isStream(Object object) {
    return PickglassKinds.has(object, PickglassKind.STREAM);
  }
}
