// Gives a clone its own TCP server, in place of one that the boot started, such as a debug console.
//
// Only one clone at a time can have the server's port. The others listen on any free port, and the connections that
// their engine makes to the original port lead there. So a test always talks to the server in its own engine.

#include "library.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_LISTENERS = 64 };

// Both kinds of address have their family and their port in the same place.
typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Address;

typedef struct {
    int file;
    in_port_t wanted_port, actual_port;
} Listener;

static Listener listeners[MAX_LISTENERS];
static int listener_count;

static Address address_of(int file) {
    Address address = {0};
    getsockname(file, &address.any, &(socklen_t){sizeof address});
    return address;
}

// The project may have stopped the server since, and its descriptor may be something else by now.
static bool is_current(const Listener *listener) {
    return address_of(listener->file).v4.sin_port == listener->actual_port;
}

static bool is_loopback(const Address *address) {
    if (address->any.sa_family == AF_INET)
        return ntohl(address->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    const struct in6_addr *host = &address->v6.sin6_addr;
    bool is_mapped_loopback = IN6_IS_ADDR_V4MAPPED(host) && host->s6_addr[12] == IN_LOOPBACKNET;
    return address->any.sa_family == AF_INET6 && (IN6_IS_ADDR_LOOPBACK(host) || is_mapped_loopback);
}

static int connect_to_own_server(int file, const struct sockaddr *destination, socklen_t size) {
    Address address = {0};
    memcpy(&address, destination, size < sizeof address ? size : sizeof address);
    for (int index = 0; index < listener_count && is_loopback(&address); index++) {
        if (listeners[index].wanted_port == address.v4.sin_port && is_current(&listeners[index])) {
            address.v4.sin_port = listeners[index].actual_port;
            return connect(file, &address.any, size);
        }
    }
    return connect(file, destination, size);
}

void listeners_prepare(void) { imports_redirect("connect", connect_to_own_server); }

static void copy_option(int from, int to, int level, int name) {
    int value;
    if (getsockopt(from, level, name, &value, &(socklen_t){sizeof value}) == 0)
        setsockopt(to, level, name, &value, sizeof value);
}

// Replaces the socket `file` with a new one like it.
static bool listen_anew(int file, in_port_t port) {
    Address address = address_of(file);
    address.v4.sin_port = port;
    int fresh = socket(address.any.sa_family, SOCK_STREAM, 0);
    copy_option(file, fresh, SOL_SOCKET, SO_REUSEADDR);
    copy_option(file, fresh, IPPROTO_IPV6, IPV6_V6ONLY);
    fcntl(fresh, F_SETFL, fcntl(file, F_GETFL));
    int flags = fcntl(file, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0;
    bool is_listening = bind(fresh, &address.any, sizeof address) == 0 && listen(fresh, SOMAXCONN) == 0 &&
                        dup3(fresh, file, flags) >= 0;
    close(fresh);
    return is_listening;
}

static Listener *find_or_add(int file) {
    // A clone of a clone has the entry already.
    for (int index = 0; index < listener_count; index++) {
        if (listeners[index].file == file && is_current(&listeners[index]))
            return &listeners[index];
    }
    if (listener_count == MAX_LISTENERS)
        return NULL;
    listeners[listener_count] = (Listener){.file = file, .wanted_port = address_of(file).v4.sin_port};
    return &listeners[listener_count++];
}

bool listeners_renew(int file) {
    Listener *listener = find_or_add(file);
    if (!listener)
        return false;
    // The paused engine shares this socket, and so gives up the port.
    setsockopt(file, SOL_SOCKET, SO_REUSEADDR, &(int){true}, sizeof(int));
    shutdown(file, SHUT_RDWR);
    if (!listen_anew(file, listener->wanted_port) && !listen_anew(file, 0))
        return false;
    listener->actual_port = address_of(file).v4.sin_port;
    return true;
}
