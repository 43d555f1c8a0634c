# The resident hook's client. Its arguments are the plain hook's command, which it becomes whenever the server gives no
# whole reply. It is Perl without modules, since that starts in a tenth of Node's time and one module would double it.
#
#   server:  PID TOKEN\n                                  until this arrives, the server has been told nothing
#   client:  VERSION SIZE PID\n  FOLDER\0 COUNT\0 ARGUMENT\0… COUNT\0 NAME=VALUE\0… INPUT
#   server:  log FINGERPRINT\n                            before each line that it adds to the audit log
#   server:  reply EXIT-CODE SIZE SIZE\n  STDOUT STDERR
#
# Perl compiles a script at each start, so what only a call without a reply needs is at the end, and is read on need.
# Dying blocks the call, as the registered line turns every failure into exit code 2.
my ($GREETING_SECONDS, $REPLY_SECONDS) = (1, 10);
# A larger call would hold up the others. Past the second size, the hook refuses it unread.
my ($MAX_SERVED, $MAX_INPUT) = (1 << 20, 32 << 20);
my ($AF_UNIX, $SOCK_STREAM, $LOCK_WITHOUT_WAITING, $MAX_ADDRESS) = (1, 1, 6, 103);
my $isMac = $^O eq "darwin";

# `-t` is given only to make Perl ignore PERL5OPT and PERL5LIB.
$SIG{__WARN__} = $SIG{PIPE} = sub { };
delete $ENV{PERL_SKIP_LOCALE_INIT};

my ($at) = grep { $ARGV[$_] eq "hook" } 0 .. $#ARGV;
my @program = @ARGV[0 .. $at - 1];
# What a process cannot take on for one call. Callers that differ in it get servers of their own.
my %fixed = map { exists $ENV{$_} ? ($_, $ENV{$_}) : () } qw(TZ LANG LC_ALL);
my @namespaces = map { readlink "/proc/self/ns/$_" } qw(mnt pid user uts);
my $name = 0;
$name = ($name * 257 + $_) % 999_999_937 for unpack "C*", join "\0", @program, $), @namespaces, @fixed{qw(TZ LANG LC_ALL)};

# The gate's cache, as `locate` finds it, so the agent must ask to change what is in it.
my $cache = $ENV{XDG_CACHE_HOME} =~ m{^/} ? $ENV{XDG_CACHE_HOME} : $ENV{HOME} . ($isMac ? "/Library/Caches" : "/.cache");
my $folder = "$cache/perm/resident";
my $socket = sprintf "%s/%09d", $folder, $name;
my $address = ($isMac ? pack("CC", 106, $AF_UNIX) : pack("S", $AF_UNIX)) . pack($isMac ? "Z104" : "Z108", $socket);
my $hasAddress = ($ENV{XDG_CACHE_HOME} =~ m{^/} || $ENV{HOME} =~ m{^/}) && length($socket) <= $MAX_ADDRESS;
my $isCheck = $ARGV[0] eq "--check";

# An `ask` that nobody reads must block, which the hook sees to.
exec { $ARGV[0] } @ARGV or die "$ARGV[0]: $!\n" if !$isCheck && (!$hasAddress || !stat STDOUT || -c _);

my $version = join "-", map { (stat)[1, 7, 10] } $program[0], $program[-1], substr($0, 0, rindex $0, "/") . "/hook.chunk.js";
my ($input, $heard, $server, $inode, $pid, $token, $isSlow) = ("", "");
1 while !$isCheck && length($input) <= $MAX_INPUT && receive(\*STDIN, \$input);
ask() if !$isCheck && length($input) <= $MAX_SERVED;
eval join "", <DATA>;
die $@;

# Exits with the server's reply, if that is whole.
sub ask {
    $inode = isPrivate() && (lstat $socket)[1] or return;
    local $SIG{ALRM} = sub { $isSlow = 1; die };
    my @reply = eval {
        alarm $GREETING_SECONDS;
        socket $server, $AF_UNIX, $SOCK_STREAM, 0 and connect $server, $address or die;
        my @args = @ARGV[$at + 1 .. $#ARGV];
        my @variables = map { "$_=$ENV{$_}" } keys %ENV;
        my $request = join "\0", workingFolder(), scalar @args, @args, scalar @variables, @variables, $input;
        receive($server, \$heard) or die until $heard =~ /\n/;
        ($pid, $token) = $heard =~ /^([1-9]\d*) ([\w-]+)\n\z/ or die;
        $heard = "";
        alarm $REPLY_SECONDS;
        transmit($server, "$version " . length($request) . " $$\n$request");
        while (receive($server, \$heard)) {
            $heard =~ /^(?:log \d+\n)*reply ([02]) (\d+) (\d+)\n(.*)\z/s && length($4) == $2 + $3 or next;
            return ($1, substr($4, 0, $2), substr($4, $2));
        }
        die;
    };
    alarm 0;
    my ($code, $out, $err) = @reply or return;
    transmit(\*STDOUT, $out);
    transmit(\*STDERR, $err);
    exit $code;
}

sub isPrivate {
    my ($mode, $owner) = (lstat $folder)[2, 4];
    return -d _ && $owner == $> && !($mode & 077);
}

sub workingFolder {
    my ($named, $real) = map { join " ", (stat)[0, 1] } $ENV{PWD}, ".";
    return $ENV{PWD} if $ENV{PWD} =~ m{^/} && $ENV{PWD} !~ m{/\.\.(?:/|\z)} && $named eq $real;
    require Cwd;
    return Cwd::getcwd() // die;
}

# Adds to the text, and is false at the end. A host may hand over a pipe that does not block.
sub receive {
    my ($handle, $text) = @_;
    my $size;
    awaitReady($handle, 0) until defined($size = sysread $handle, $$text, 65536, length $$text);
    return $size;
}

sub transmit {
    my ($handle, $text) = @_;
    for (my $sent = 0; $sent < length $text;) {
        $sent += syswrite($handle, $text, length $text, $sent) // awaitReady($handle, 1);
    }
}

sub awaitReady {
    my ($handle, $toWrite) = @_;
    my ($EINTR, $EAGAIN) = (4, $isMac ? 35 : 11);
    die "$!\n" if $! != $EAGAIN && $! != $EINTR;
    vec(my $bits = "", fileno $handle, 1) = 1;
    $toWrite ? select(undef, $bits, undef, undef) : select($bits, undef, undef, undef);
    return 0;
}

__DATA__
check() if $isCheck;
if ($isSlow) {
    # It must not go on with a call that the hook takes over. One that was never told of the call ends by itself.
    if ($pid && kill "KILL", $pid) {
        local $SIG{ALRM} = sub { die };
        eval { alarm $GREETING_SECONDS; 1 while receive($server, \$heard) };
        alarm 0;
    }
    unlink $socket, "$socket.lock" if (lstat $socket)[1] == $inode;
}
close $server if $server;
startServer() if length($input) <= $MAX_SERVED;
my @resume = $token ? ("--resume", join ",", $token, $heard =~ /^log (\d+)\n/mg) : ();

# The plain hook, with the input that was read here.
pipe my $from, my $to or die "pipe: $!\n";
if (!(fork // die "fork: $!\n")) {
    close $_ for $from, \*STDOUT, \*STDERR;
    transmit($to, $input);
    exit;
}
close $to;
open STDIN, "<&", $from or die "dup: $!\n";
exec { $ARGV[0] } @ARGV, @resume or die "$ARGV[0]: $!\n";

# The server holds the lock as its standard input, so of many calls only one starts it. It gets none of the caller's secrets.
sub startServer {
    mkdir $_, 0700 for $cache, "$cache/perm", $folder;
    isPrivate() and open my $lock, "+>>", "$socket.lock" or return;
    flock $lock, $LOCK_WITHOUT_WAITING or return;
    my $child = fork // return;
    return waitpid $child, 0 if $child;
    open STDIN, "<&", $lock and open STDOUT, ">", "/dev/null" and open STDERR, ">&", \*STDOUT or exit;
    # It leaves the hook's process group before the hook goes on, since a host may end that group.
    eval { require POSIX; POSIX::setsid() } and !(fork // 1) or exit;
    truncate $lock, 0;
    syswrite $lock, "$$\n";
    POSIX::close($_) for 3 .. 255;
    %ENV = %fixed;
    # The socket's mode must not be up to whoever made the first call.
    umask 077;
    chdir "/" and exec { $program[0] } @program, "serve", "--socket", $socket, $version;
    exit;
}

# For `perm install` and `perm doctor`: prints why no server could be reached from here, if so.
sub check {
    require Socket;
    require POSIX;
    my $fits = ($isMac || $^O eq "linux") && Socket::AF_UNIX() == $AF_UNIX && Socket::SOCK_STREAM() == $SOCK_STREAM;
    print !$fits ? "the client does not know this system's sockets"
      : !$hasAddress ? "$folder is too long for a socket's address, or not absolute"
      : lstat($folder) && !isPrivate() ? "$folder is not a folder that only you can open"
      : "";
    exit;
}
