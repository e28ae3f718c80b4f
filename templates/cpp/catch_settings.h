// Stands in for the catch_user_config.hpp that Catch2's own build generates, with its defaults.
#pragma once

#define CATCH_CONFIG_DEFAULT_REPORTER "console"
#define CATCH_CONFIG_CONSOLE_WIDTH 80
