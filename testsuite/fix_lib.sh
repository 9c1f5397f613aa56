# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that source this file
# What the tests of `paradvise fix` share.

FLAGS=(-O3 -march=x86-64-v3 -fopenmp)

# write_kernel FILE: a loop that needs its statements reordered, which is safe.
write_kernel() {
    cat >"$1" <<'EOF'
float a[999], b[999], c[999];

void kernel(int n)
{
	for (int i = 0; i < n; i++)
	{
		/* échelle */
		a[i] *= c[i];
		b[i] += a[i + 1]; // the old value
	}
}
EOF
}

# A run is slow while the file is unpatched, so that the verdict does not depend on the machine.
SLOW_UNTIL_PATCHED='sed -n 7p k.c | grep -q chelle && sleep 0.25; echo same'
