#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wiles.h"

#define EXPECT(holds)                                                                  \
    if (!(holds)) {                                                                    \
        fprintf(stderr, "line %d: %s\n%s\n", __LINE__, #holds, wiles_last_error());    \
        exit(1);                                                                       \
    }
#define FAILS(call, words) EXPECT(!(call) && strstr(wiles_last_error(), words))
