/* Installing Rankwise, and using what is installed on tests/install/project. */
#include "support/shell.h"

static void enter_project(void)
{
    enter_sandbox();
    EXPECT_OUTPUT("cp -R \"$TREE/tests/install/project\" 'my project'", "");
    unsetenv("CC");
    unsetenv("CFLAGS");
}

TestSuite(install, .init = enter_project, .fini = leave_sandbox);

/* Unpacks the source archive as ./source. With one standard op, it builds in seconds. */
#define UNPACK                                                                             \
    "tar -xzf \"$TREE/build/rankwise-$(rankwise-gen --version | cut -d' ' -f2).tar.gz\"\n" \
    "mv rankwise-* source\n"                                                               \
    "echo 'library rw op add(a: f32, b: f32) -> f32 = a + b' >source/spec/rankwise.rw\n"

/* From here on, a script sees the installation in ./prefix, and not the tree's. */
#define IN_PROJECT                                                           \
    "prefix=$SANDBOX/prefix; cd 'my project'; PATH=$prefix/bin:${PATH#*:}\n" \
    "export PKG_CONFIG_PATH=$prefix/lib/pkgconfig CMAKE_PREFIX_PATH=$prefix\n"
#define LIBRARIES \
    "-Iimg -Isound img/libimg.a sound/libaudio.a $(pkg-config --cflags --libs rankwise)"
#define PRINTED "[8, 0, 10] f32 (3)\n"

static void expect_all_languages_to_work(void)
{
    EXPECT_OUTPUT(IN_PROJECT "for spec in img sound; do rankwise-gen $spec.rw -o $spec\n" QUIETLY(
                      "ninja -C $spec && ninja -C $spec python") "done",
                  "");
    EXPECT_OUTPUT(IN_PROJECT "cc app.c " LIBRARIES " -o app; ./app", PRINTED);
    EXPECT_OUTPUT(IN_PROJECT "cc -shared -fPIC -Wl,-z,defs,-z,text app.c " LIBRARIES
                             " -o libapp.so\n"
                             "cc ./libapp.so -o app; ./app",
                  PRINTED);
    EXPECT_OUTPUT(IN_PROJECT QUIETLY("cmake -B built && cmake --build built") "built/app", PRINTED);
    EXPECT_OUTPUT(IN_PROJECT "PYTHONPATH=img:sound:$prefix/python python3 app.py",
                  "[8.0, 0.0, 10.0]\n");
}

Test(install, from_the_archive_and_then_moved)
{
    EXPECT_OUTPUT(
        UNPACK QUIETLY("ninja -C source python && "
                       "DESTDIR=$SANDBOX/staged PREFIX=/opt/rw ninja -C source install") //
        "mv staged/opt/rw prefix; rm -r source; grep -rlF \"$SANDBOX\" prefix || :",
        "");
    expect_all_languages_to_work();
}

Test(install, by_pip_from_a_git_url)
{
    EXPECT_OUTPUT(UNPACK "cd source; git init -q 2>/dev/null; git add .\n"
                         "git -c user.name=test -c user.email=test@localhost commit -qm sources",
                  "");
    EXPECT_OUTPUT(QUIETLY("python3 -m pip wheel --no-build-isolation git+file://$SANDBOX/source") //
                  "rm -rf source; python3 -m venv prefix; ls *.whl | cut -d- -f1,3,4\n"           //
                  QUIETLY("prefix/bin/pip install --no-index *.whl"),
                  "rankwise-cp311-abi3\n");
    expect_all_languages_to_work();
}

static void expect_cmake_to_follow_edits(const char *generator)
{
    setenv("CMAKE_GENERATOR", generator, 1);
    EXPECT_OUTPUT("ln -s \"$TREE/build\" prefix\n" IN_PROJECT QUIETLY("cmake -B built"), "");
#define REBUILD_AFTER(edit) IN_PROJECT edit "\n" QUIETLY("cmake --build built") "built/app"
    EXPECT_OUTPUT(REBUILD_AFTER(""), PRINTED);
    EXPECT_OUTPUT(REBUILD_AFTER("echo 'fn factor() = 1' >parts.rw"), "[4, 0, 5] f32 (3)\n");
    EXPECT_OUTPUT(REBUILD_AFTER("sed -i s/max/min/ sound.rw"), "[2, -2, 3] f32 (3)\n");
    EXPECT_OUTPUT(IN_PROJECT "cmake --build built | grep -cE 'Building|Linking|compile' || :",
                  "0\n");
    EXPECT_OUTPUT(IN_PROJECT "echo 'fn factor() = two' >parts.rw\n"
                             "cmake --build built >log 2>&1 || grep -o 'parts.rw:1:15: error' log",
                  "parts.rw:1:15: error\n");
}

Test(install, cmake_follows_a_spec_and_its_imports_with_make)
{
    expect_cmake_to_follow_edits("Unix Makefiles");
}

Test(install, cmake_follows_a_spec_and_its_imports_with_ninja)
{
    expect_cmake_to_follow_edits("Ninja");
}
