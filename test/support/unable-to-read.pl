# Runs a command in a Landlock sandbox where one file cannot be read: unable-to-read.pl FILE COMMAND…
# Exits with 77 where the system has no Landlock.
use Config;
my ($CREATE, $ADD_RULE, $RESTRICT, $READ_FILE, $O_PATH, $NO_NEW_PRIVS) = (444, 445, 446, 4, 0x200000, 38);
my $prctl = $Config{archname} =~ /^x86_64-linux/ ? 157 : $Config{archname} =~ /^aarch64-linux/ ? 167 : 0;
my $handled = pack "Q", $READ_FILE;
my $rules = $prctl ? syscall $CREATE, $handled, 8, 0 : -1;
exit 77 if $rules < 0;

# A rule can only allow, so each entry beside the way to the file gets one.
my $way = shift;
while (my ($parent) = $way =~ m{^(.*)/[^/]+$}) {
    opendir my $folder, "$parent/" or die "$parent: $!\n";
    for my $path (grep { $_ ne $way && !-l } map { "$parent/$_" } grep { !/^\.\.?$/ } readdir $folder) {
        sysopen my $entry, $path, $O_PATH or next;
        syscall $ADD_RULE, $rules, 1, my $rule = pack("Ql", $READ_FILE, fileno $entry), 0;
    }
    $way = $parent;
}
syscall($prctl, $NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall($RESTRICT, $rules, 0) == 0 or die "Landlock: $!\n";
exec { $ARGV[0] } @ARGV;
