#!/bin/sh
# Usage: embed.sh FILE...
# Print C that holds the FILEs as assets.h declares them.
set -eu

echo '#include "analyzers/page/assets.h"'
echo 'const struct asset page_assets[] = {'
for file; do
    bytes=$(od -An -v -tu1 "$file")
    echo "{\"${file##*/}\", (const unsigned char[]){"
    echo "$bytes" | sed 's/  *\([0-9][0-9]*\)/\1,/g'
    echo '0}},'
done
echo '{0, 0}};'
