<record format="2" source="ease.c" directory="/nowhere" compiler="12.2.0" notes-state="1" summarized="1">
  <file path="ease.c" digest="827785f0c7fb0182"/>
  <function name="ease" symbol="ease" external="1" file="1" line="1" column="8" last="1" parameters="1"/>
</record>
