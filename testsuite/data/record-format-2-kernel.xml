<record format="2" source="kernel.c" directory="/nowhere" compiler="12.2.0" notes-state="1" summarized="1">
  <file path="kernel.c" digest="74255d3b502f943e"/>
  <finding rule="par-loop" file="1" line="4" column="5" function="soften" message="loop runs on one core, but its iterations are independent if the stated assumptions hold" proved="loop runs on one core, but its iterations are independent" waits="1" first="4" last="6" work="60002000" speedup="16" scales="1" worthwhile="1" clashes="31722">
    <note file="1" line="4" column="5" message="put '#pragma omp parallel for' above this loop, and build with -fopenmp"/>
    <obligation kind="apart" id="97b03f5e0bc085ee" function="soften">
      <operand path="p" name="out"/>
      <operand path="p1" name="in"/>
    </obligation>
    <fixit file="1" line="4" column="5" text="    #pragma omp parallel for"/>
    <detail key="rounding" value="no"/>
    <detail key="pragma" value="#pragma omp parallel for"/>
  </finding>
  <finding rule="par-reduction" file="1" line="5" column="9" function="soften" message="loop runs on one core, but its iterations share only the reduction of 'out[i:1]' if the stated assumptions hold" proved="loop runs on one core, but its iterations share only the reduction of 'out[i:1]'" waits="1" first="5" last="6" work="60000000" speedup="16" scales="1" licences="1" clashes="31722">
    <note file="1" line="5" column="9" message="the terms of 'out[i:1]' are then combined in another order, which changes rounding"/>
    <note file="1" line="5" column="9" message="put '#pragma omp parallel for reduction(+:out[i:1])' above this loop, and build with -fopenmp"/>
    <obligation kind="apart" id="97b03f5e0bc085ee" function="soften">
      <operand path="p" name="out"/>
      <operand path="p1" name="in"/>
    </obligation>
    <fixit file="1" line="5" column="9" text="        #pragma omp parallel for reduction(+:out[i:1])"/>
    <detail key="rounding" value="yes"/>
    <detail key="pragma" value="#pragma omp parallel for reduction(+:out[i:1])"/>
  </finding>
  <finding rule="vec-call" file="1" line="5" column="9" function="soften" message="loop stays scalar: it calls 'ease' for one element at a time" first="5" last="6" work="60000000" speedup="5" keeps-scalar="1">
    <note file="1" line="6" column="23" message="the body of 'ease' is not in this file: make it visible here, build with -flto, or mark it '#pragma omp declare simd'"/>
  </finding>
  <finding rule="vec-fp-reduction" file="1" line="5" column="9" function="soften" message="the floating-point sum 'out[i]' is added in order, one term at a time" first="5" last="6" work="60000000" speedup="5" order="1">
    <note file="1" line="6" column="16" message="each iteration waits for the sum so far"/>
    <note file="1" line="6" column="16" message="gather it in a local variable, in a loop under '#pragma omp simd reduction(+:...)' and compile with -fopenmp-simd; rounding may change"/>
    <note file="1" line="5" column="9" message="this is not the only obstacle: see also vec-call"/>
  </finding>
  <finding rule="gpu-offload" file="1" line="4" column="5" function="soften" message="loop has the work for a GPU, but it calls 'ease'" first="4" last="6" work="60002000" speedup="1">
    <note file="1" line="6" column="23" message="a device needs its own version of that code, without side effects: define it in this file, or move it out of the loop"/>
  </finding>
  <loop file="1" line="4" column="5" last="6" function="soften" depth="1" clauses="" reason="it calls 'ease' at line 6, which may touch any memory" clashes="31722" work="60002000">
    <obligation kind="apart" id="97b03f5e0bc085ee" function="soften">
      <operand path="p" name="out"/>
      <operand path="p1" name="in"/>
    </obligation>
    <supposition function="soften">
      <touch path="p1" first="+8 +8 i" end="+16 +8 i" name="in" class="1"/>
      <touch path="p" first="+8 i" end="+8 +8 i" name="out" class="1"/>
      <touch path="p" first="+8 i" end="+8 +8 i" name="out" class="1" writes="1"/>
      <call callee="f:ease" title="ease" number="21" line="6"/>
    </supposition>
  </loop>
  <loop file="1" line="5" column="9" last="6" function="soften" depth="2" clauses="reduction(+:out[i:1])" reason="it calls 'ease' at line 6, which may touch any memory" clashes="31722" work="60000000">
    <obligation kind="apart" id="97b03f5e0bc085ee" function="soften">
      <operand path="p" name="out"/>
      <operand path="p1" name="in"/>
    </obligation>
    <supposition function="soften">
      <touch path="p1" first="+8 +8 k2" end="+16 +8 k2" name="in" class="1"/>
      <touch path="p" first="+8 k2" end="+8 +8 k2" name="out" class="1"/>
      <touch path="p" first="+8 k2" end="+8 +8 k2" name="out" class="1" writes="1"/>
      <call callee="f:ease" title="ease" number="21" line="6"/>
    </supposition>
  </loop>
  <function name="soften" symbol="soften" external="1" file="1" line="2" column="6" last="7" parameters="3">
    <item kind="call" file="1" line="6" column="23">
      <detail key="callee" value="ease"/>
      <detail key="period" value="60"/>
      <detail key="repeats" value="1000"/>
    </item>
    <touch path="p1" first="+8" end="+8 +8 p2" class="1"/>
    <touch path="p" first="" end="+8 p2" class="1"/>
    <touch path="p" first="" end="+8 p2" class="1" writes="1"/>
    <call callee="f:ease" title="ease" number="21" line="6"/>
  </function>
</record>
