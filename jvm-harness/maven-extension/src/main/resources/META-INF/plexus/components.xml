<?xml version="1.0" encoding="UTF-8"?>
<component-set>
  <components>
    <component>
      <role>org.apache.maven.eventspy.EventSpy</role>
      <role-hint>callmemaybe</role-hint>
      <implementation>callmemaybe.maven.Describer</implementation>
    </component>
  </components>
</component-set>
