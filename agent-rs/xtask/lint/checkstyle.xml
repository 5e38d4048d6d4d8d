<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is google-java-format's job. These rules are about mistakes and leftovers. -->
<module name="Checker">
  <property name="charset" value="UTF-8"/>

  <module name="TreeWalker">
    <!-- Likely mistakes. -->
    <module name="CovariantEquals"/>
    <module name="EqualsHashCode"/>
    <module name="StringLiteralEquality"/>
    <module name="FallThrough"/>
    <module name="EmptyStatement"/>
    <module name="NoFinalizer"/>
    <!-- An exception may be swallowed only with a comment that says why. -->
    <module name="EmptyCatchBlock"/>

    <!-- Leftovers. -->
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="UnusedLocalVariable"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="TodoComment">
      <property name="format" value="\b(TODO|FIXME)\b"/>
    </module>

    <!-- The parts of Google's style that its formatter leaves alone. -->
    <module name="AvoidStarImport"/>
    <module name="NeedBraces"/>
    <module name="ModifierOrder"/>
    <module name="UpperEll"/>
  </module>
</module>
