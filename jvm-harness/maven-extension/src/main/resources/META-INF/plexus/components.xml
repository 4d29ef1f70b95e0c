<?xml version="1.0" encoding="UTF-8"?>
<component-set>
  <components>
    <component>
      <role>org.apache.maven.execution.MojoExecutionListener</role>
      <role-hint>callmemaybe</role-hint>
      <implementation>callmemaybe.maven.Describer</implementation>
      <requirements>
        <requirement>
          <role>org.apache.maven.toolchain.ToolchainManager</role>
          <field-name>toolchains</field-name>
        </requirement>
      </requirements>
    </component>
  </components>
</component-set>
