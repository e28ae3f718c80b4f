#!/bin/sh
# Stands in for another platform's C compiler and archiver. A type check links nothing, so empty outputs will do.
previous=
for argument; do
    case $previous in -o | cq | cqD | crs | s) : >"$argument" ;; esac
    case $argument in
        -Fo*) : >"${argument#-Fo}" ;;
        -out:*) : >"${argument#-out:}" ;;
    esac
    previous=$argument
done
