<?xml version="1.0" encoding="UTF-8"?>
<!-- Read only when the aspects are woven at load time. -->
<aspectj>
  <aspects>
    <aspect name="kettle.HeatControl"/>
    <aspect name="kettle.SafetyControl"/>
  </aspects>
  <weaver>
    <include within="kettle..*"/>
  </weaver>
</aspectj>
