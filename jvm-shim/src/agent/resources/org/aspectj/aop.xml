<!-- Keeps a pointcut that matches everything out of the agent. The load-time weaver merges this
     file with the project's own. It is not in META-INF, where Spring would take it as a request
     to start weaving. -->
<aspectj>
  <weaver>
    <exclude within="dev.pickglass..*"/>
    <exclude within="*..*PickglassScript_*"/>
    <exclude within="*..*PickglassScript_*..*"/>
  </weaver>
</aspectj>
