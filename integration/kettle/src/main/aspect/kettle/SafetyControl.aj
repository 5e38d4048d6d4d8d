package kettle;

/** Switches an empty kettle off. */
public aspect SafetyControl {
  // After advice of higher precedence runs later, so the cut-out has the last word.
  declare precedence: SafetyControl, HeatControl;

  after(Kettle kettle): HeatControl.changing(kettle) {
    if (kettle.waterAmount == 0 && kettle.status != Status.OFF) { // S5
      kettle.status = Status.OFF; // S6
    }
  }
}
