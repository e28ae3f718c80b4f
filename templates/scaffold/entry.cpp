// The entry of the test library. The default one below also runs this project's own initialiser, and takes its names
// from `entry_symbol` and `plugin_class` in [gdextest.host]. To write your own, replace the #include.
#ifdef GDEXTEST_ENABLED
#include <gdextest_entry.cpp>
#endif
