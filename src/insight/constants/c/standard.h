/* The fixed-width names that the standard headers and the system headers give to integers. */

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef int8_t __s8;
typedef uint8_t __u8;
typedef signed short int16_t;
typedef unsigned short uint16_t;
typedef int16_t __s16;
typedef uint16_t __u16;
typedef signed int int32_t;
typedef unsigned int uint32_t;
typedef int32_t __s32;
typedef uint32_t __u32;
typedef signed long long int64_t;
typedef unsigned long long uint64_t;
typedef int64_t __s64;
typedef uint64_t __u64;
typedef unsigned long size_t;
typedef unsigned long uintptr_t;
typedef long intptr_t;

#define INT8_MAX 0x7f
#define INT8_MIN (-INT8_MAX - 1)
#define UINT8_MAX 0xff
#define INT16_MAX 0x7fff
#define INT16_MIN (-INT16_MAX - 1)
#define UINT16_MAX 0xffff
#define INT32_MAX 0x7fffffff
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 0xffffffffU
#define INT64_MAX 0x7fffffffffffffffLL
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 0xffffffffffffffffULL
#define INT_MAX INT32_MAX
#define INT_MIN INT32_MIN
#define UINT_MAX UINT32_MAX
#define CHAR_BIT 8

#define INT32_C(n) n
#define UINT32_C(n) n##U
#define INT64_C(n) n##LL
#define UINT64_C(n) n##ULL
