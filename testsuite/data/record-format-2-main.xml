<record format="2" source="main.c" directory="/nowhere" compiler="12.2.0" notes-state="1" summarized="1">
  <file path="main.c" digest="d61ed1617fca975e"/>
  <function name="main" symbol="main" external="1" file="1" line="3" column="5" last="3">
    <touch path="s:a" first="+56" end="+64" name="a" class="1"/>
    <call callee="f:soften" title="soften" line="3">
      <argument path="s:a" first="" end="" name="a"/>
      <argument position="1" path="s:b" first="" end="" name="b"/>
      <argument position="2" path="n" first="+1000" end="+1000"/>
    </call>
  </function>
</record>
