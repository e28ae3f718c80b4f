@echo off
rem Runs the gdextest of this checkout. The first call builds it, unless the same version is installed.
setlocal
set "here=%~dp0."
set "built=%~dp0target\launcher\bin\gdextest.exe"

set "tool=%GDEXTEST_BIN%"
for %%T in ("%tool%") do if defined tool if /i not "%%~fT"=="%~f0" goto run

set "tool=%built%"
if exist "%tool%" "%tool%" --built-from "%here%" 2>nul && goto run

set "version="
for /f "tokens=3" %%V in ('findstr /b /c:"version = " "%~dp0xtask\Cargo.toml"') do if not defined version set "version=%%~V"
for %%T in (gdextest.exe) do set "tool=%%~$PATH:T"
if not defined tool goto build
"%tool%" --version 2>nul | findstr /b /c:"gdextest %version%" >nul || goto build
"%tool%" --built-from "%here%" && goto run
where /q cargo && goto build
echo gdextest: warning: "%tool%" was built from other sources than "%here%", and Rust is missing 1>&2
goto run

:build
where /q cargo || (
    echo gdextest: error: install Rust from https://rustup.rs, or put gdextest %version% on PATH 1>&2
    exit /b 2
)
echo gdextest: building the tool, which takes minutes; this happens again only when "%here%" changes 1>&2
rem Cargo compares times, so it would miss a file that was replaced by an older one.
set "GDEXTEST_BUILD_STAMP=%date% %time%"
cargo install --path "%~dp0xtask" --locked --force --root "%~dp0target\launcher" --target-dir "%~dp0target" 1>&2 || exit /b 2
set "tool=%built%"

:run
"%tool%" %*
exit /b %errorlevel%
