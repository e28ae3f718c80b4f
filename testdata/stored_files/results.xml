<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="10" failures="2" errors="2" skipped="1" time="0.972">
  <testsuite name="sum" tests="2" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="sum" name="is_small" time="0.000"/>
    <testcase classname="sum" name="is_wrong" time="0.000">
      <failure message="native/sum.cpp:5 expected 1 + 1 == 3&#10;  expected: 2&#10;  actual:   3">native/sum.cpp:5 expected 1 + 1 == 3&#10;  expected: 2&#10;  actual:   3</failure>
    </testcase>
  </testsuite>
  <testsuite name="res://test/outcomes.gd" tests="6" failures="1" errors="2" skipped="1" time="0.061">
    <testcase classname="res://test/outcomes.gd" name="test_passes" time="0.000076"/>
    <testcase classname="res://test/outcomes.gd" name="test_fails" time="0.050280">
      <failure message="expected [1, &quot;three&quot;], got [1, &quot;two&quot;]&#10;[1]: expected &quot;three&quot;, got &quot;two&quot;">res://test/outcomes.gd:10 expected [1, &quot;three&quot;], got [1, &quot;two&quot;]&#10;[1]: expected &quot;three&quot;, got &quot;two&quot;</failure>
      <system-out>&lt;é&gt; &amp; more&#10;</system-out>
    </testcase>
    <testcase classname="res://test/outcomes.gd" name="test_errors" time="0.000285">
      <error message="Invalid call. Nonexistent function 'call_me' in base 'Nil'.">res://test/outcomes.gd:15 Invalid call. Nonexistent function 'call_me' in base 'Nil'.</error>
      <system-out>SCRIPT ERROR: Invalid call. Nonexistent function 'call_me' in base 'Nil'.&#10;          at: test_errors (res://test/outcomes.gd:15)&#10;          GDScript backtrace (most recent call first):&#10;              [0] test_errors (res://test/outcomes.gd:15)&#10;</system-out>
    </testcase>
    <testcase classname="res://test/outcomes.gd" name="test_checks_nothing" time="0.000050"/>
    <testcase classname="res://test/outcomes.gd" name="test_is_pending" time="0.000041">
      <skipped message="pending: later">pending: later</skipped>
    </testcase>
    <testcase classname="res://test/outcomes.gd" name="test_crashes" time="0.010613">
      <error message="the engine died of SIGKILL (killed, perhaps for lack of memory)" type="crash">res://test/outcomes.gd:26 the engine died of SIGKILL (killed, perhaps for lack of memory)</error>
    </testcase>
  </testsuite>
  <testsuite name="res://test/values.gd" tests="1" failures="0" errors="0" skipped="0" time="0.019">
    <testcase classname="res://test/values.gd" name="test_snapshots" time="0.018866"/>
  </testsuite>
  <testsuite name="res://selftests/own.gd" tests="1" failures="0" errors="0" skipped="0" time="0.891">
    <testcase classname="res://selftests/own.gd" name="summary" time="0.891"/>
  </testsuite>
</testsuites>
