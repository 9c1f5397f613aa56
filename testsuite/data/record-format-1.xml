<record format="1" source="smooth.c" directory="/nowhere/caf%C3%A9" compiler="12.2.0" language="c">
  <file path="smooth.c" digest="5f0c1a2b3c4d5e6f"/>
  <file path="include/gain.h"/>
  <finding rule="vec-dependence" file="1" line="14" column="5" function="smooth" message="loop stays scalar: each iteration needs 'level[i - 1]' from the one before" first="14" last="17" work="4000" speedup="4" worthwhile="1">
    <note file="1" line="15" column="18" message="'level[i]' is written here, while i %3C n"/>
    <assume text="'level' and 'input' do not overlap"/>
    <fixit file="1" line="14" column="5" text="#pragma omp simd%0A"/>
    <detail key="distance" value="1"/>
  </finding>
  <finding rule="vec-call" file="2" line="3" column="5" function="gain" message="loop stays scalar: it calls 'lookup'" first="3" last="4" work="10" speedup="1" order="1"/>
  <loop file="1" line="6" column="5" last="7" function="scale" depth="1" fate="vector" vector-bytes="32" versioned="1" parallel="assuming" clauses="private(x)" work="1000">
    <assume text="'out' and 'in' do not overlap"/>
  </loop>
  <loop file="1" line="14" column="5" last="17" function="smooth" depth="1" parallel="no" reason="'level' carries a value" work="4000"/>
  <loop file="2" line="3" column="5" last="4" function="gain" depth="1" work="10"/>
  <function name="smooth" symbol="smooth" external="1" file="1" line="12" column="6" last="18">
    <item kind="call" file="1" line="16" column="9">
      <detail key="callee" value="gain"/>
    </item>
  </function>
</record>
