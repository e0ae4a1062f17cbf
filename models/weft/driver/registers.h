// Made by scripts/registers from models/weft/driver/registers.toml.
// See docs/reference/registers.md.
// clang-format off
#pragma once

#include <assert.h>
#include <stdint.h>

enum {
  WEFT_WINDOW = 0x800,
  WEFT_MAGIC = 1413891415,  // Reads as WEFT
  WEFT_INTERFACE_VERSION = 1,  // Of this programming model
  WEFT_MOST_HANDLES = 1048576,  // Of each kind: queue pairs, completion queues, shared receive queues and keys
  WEFT_MOST_REQUESTS = 65536,  // In a send or receive ring
  WEFT_MOST_COMPLETIONS = 4194304,  // In a completion ring
  WEFT_LARGEST_STRIDE = 1024,  // Bytes for one request in a ring
  WEFT_LARGEST_PUSH = 256,  // Bytes of a request that follows a doorbell
  WEFT_DATAGRAM_GAP = 40,  // Bytes before a received datagram, which count in its length. They get its GRH or its IP header, if it has one
  WEFT_SERVICE_LEVELS = 16,  // A level's lane is the level modulo `LANES`, with `DATA_LANE` in place of 0
  WEFT_EVENT_SHIFT = 24,  // An event is its `weft_event` shifted by this, and a handle
};

enum weft_register_offset {
  WEFT_REGISTER_IDENTITY = 0x000,  // `WEFT_MAGIC`
  WEFT_REGISTER_VERSION = 0x004,  // `WEFT_INTERFACE_VERSION`
  WEFT_REGISTER_FEATURES = 0x008,  // Bits of `weft_feature`
  WEFT_REGISTER_PORTS = 0x00c,  // Ports that software can name; a multiplane NIC has one
  WEFT_REGISTER_MTU = 0x010,  // The most payload in a packet
  WEFT_REGISTER_LANES = 0x014,  // Virtual lanes, or Ethernet priorities
  WEFT_REGISTER_DATA_LANE = 0x018,  // The lane that the fabric was set up to carry data on
  WEFT_REGISTER_EVENT = 0x01c,  // Takes the oldest event off the queue; 0 if there is none
  WEFT_REGISTER_CLOCK = 0x020,  // Simulated time, in nanoseconds
  WEFT_REGISTER_MAX_READS = 0x028,  // The most reads and atomics that a queue pair may have outstanding, or hold for its peer
  WEFT_REGISTER_PORT_ADDRESS = 0x040,  // Each port's address in the fabric
  WEFT_REGISTER_PORT_RATE = 0x080,  // Each port's rate, in Mb/s
  WEFT_REGISTER_ARGUMENTS = 0x100,  // The next command's structure
  WEFT_REGISTER_COMMAND = 0x140,  // Carries out a `weft_command`
  WEFT_REGISTER_OUTCOME = 0x144,  // The last command's `weft_outcome`
  WEFT_REGISTER_RESULT = 0x148,  // The handle, key or state that it returned
  WEFT_REGISTER_RECEIVE_DOORBELL = 0x200,  // A `weft_doorbell`: a queue pair, and its receive requests so far
  WEFT_REGISTER_ARM_DOORBELL = 0x208,  // A `weft_doorbell`: a completion queue, and the entries taken so far. Asks for one event
  WEFT_REGISTER_SOLICIT_DOORBELL = 0x210,  // The same, for solicited receives and errors alone
  WEFT_REGISTER_SRQ_DOORBELL = 0x218,  // A `weft_doorbell`: a shared receive queue, and its requests so far
  WEFT_REGISTER_SEND_DOORBELL = 0x400,  // A `weft_doorbell`: a queue pair, and its send requests so far. A copy of the last may follow, which saves its fetch
};

// What the NIC is like.
enum weft_feature {
  WEFT_FEATURE_ETHERNET = 1,  // Not InfiniBand
  WEFT_FEATURE_PLACES_IN_ORDER = 2,  // A message's bytes reach memory in order
};

// Commands, and the structure that each takes. Those that take memory away stay busy until no DMA to it is under way.
enum weft_command {
  WEFT_COMMAND_RESET = 1,  // Destroys everything. It alone is taken while another is busy
  WEFT_COMMAND_OPEN = 2,  // `weft_open_command`; once, before anything is created
  WEFT_COMMAND_REGISTER = 3,  // `weft_region`; returns a key, for local and remote use
  WEFT_COMMAND_DEREGISTER = 4,  // `weft_handle_command`
  WEFT_COMMAND_CREATE_CQ = 5,  // `weft_cq_command`; returns a handle
  WEFT_COMMAND_MODERATE_CQ = 6,  // `weft_moderation`
  WEFT_COMMAND_DESTROY_CQ = 7,  // `weft_handle_command`
  WEFT_COMMAND_CREATE_QP = 8,  // `weft_qp_command`; returns a handle
  WEFT_COMMAND_SET_ACCESS = 9,  // `weft_handle_command`, with what a peer may do as its value
  WEFT_COMMAND_CONNECT = 10,  // `weft_connection`
  WEFT_COMMAND_START = 11,  // `weft_sending`
  WEFT_COMMAND_QUERY_QP = 12,  // `weft_handle_command`; returns a `weft_state`
  WEFT_COMMAND_FAIL_QP = 13,  // `weft_handle_command`; flushes its requests
  WEFT_COMMAND_RESET_QP = 14,  // `weft_handle_command`; as if just created
  WEFT_COMMAND_DESTROY_QP = 15,  // `weft_handle_command`
  WEFT_COMMAND_MODIFY_QP = 16,  // `weft_modification`; once it is connected
  WEFT_COMMAND_DRAIN_QP = 17,  // `weft_handle_command`; it holds the sends that are posted from now on. A value of 1 asks for `SQ_DRAINED`
  WEFT_COMMAND_RESUME_QP = 18,  // `weft_sending`, whose `psn` is not used; from `DRAINED` or `SEND_FAILED`, it sends again
  WEFT_COMMAND_CREATE_SRQ = 19,  // `weft_srq_command`; returns a handle
  WEFT_COMMAND_ARM_SRQ = 20,  // `weft_handle_command`; asks for one `SRQ_LIMIT` when fewer requests than its value are left
  WEFT_COMMAND_DESTROY_SRQ = 21,  // `weft_handle_command`
};

// What `MODIFY_QP` sets.
enum weft_attribute {
  WEFT_ATTRIBUTE_RNR_TIMER = 1,  // `not_ready_ns`, as InfiniBand's code from 0 to 31
  WEFT_ATTRIBUTE_KEY = 2,  // That arriving datagrams must have
  WEFT_ATTRIBUTE_RESPONDER_READS = 3,  // Reads and atomics that it holds for its peer at once; at first, and at most, `MAX_READS`
  WEFT_ATTRIBUTE_REPORT_ESTABLISHED = 4,  // 1 asks for `QP_ESTABLISHED`
};

// How a command ended.
enum weft_outcome {
  WEFT_OUTCOME_DONE = 0,  // It succeeded
  WEFT_OUTCOME_BUSY = 1,  // It has not ended yet
  WEFT_OUTCOME_BAD_COMMAND = 2,  // No such command
  WEFT_OUTCOME_BAD_HANDLE = 3,  // No such object
  WEFT_OUTCOME_BAD_ARGUMENT = 4,  // A value is out of range
  WEFT_OUTCOME_BAD_STATE = 5,  // Not in this state
  WEFT_OUTCOME_IN_USE = 6,  // A queue pair has that completion queue, that shared receive queue, or that number
  WEFT_OUTCOME_NO_ROOM = 7,  // No handle, memory or place in the ring is left
};

// A queue pair's states.
enum weft_state {
  WEFT_STATE_CREATED = 0,  // Receives may be posted
  WEFT_STATE_CONNECTED = 1,  // It receives
  WEFT_STATE_STARTED = 2,  // It also sends
  WEFT_STATE_FAILED = 3,  // It answers nothing, and flushes every request
  WEFT_STATE_DRAINING = 4,  // It receives, and finishes the sends from before `DRAIN_QP`
  WEFT_STATE_DRAINED = 5,  // It receives, and holds its sends
  WEFT_STATE_SEND_FAILED = 6,  // A datagram could not be sent. It receives, and flushes its sends
};

// Bits for a region and a queue pair. The NIC may always read a region for its owner.
enum weft_access {
  WEFT_ACCESS_LOCAL_WRITE = 1,  // Receives and responses may land here
  WEFT_ACCESS_REMOTE_WRITE = 2,  // A peer may write
  WEFT_ACCESS_REMOTE_READ = 4,  // A peer may read
  WEFT_ACCESS_REMOTE_ATOMIC = 8,  // A peer may add and swap
};

// Bits for a new queue pair. Only `SHARED_RECEIVES` goes with another, and not with `BARE_NOTICES`.
enum weft_kind {
  WEFT_KIND_DATAGRAMS = 1,  // Unreliable sends of one packet, to and from any peer
  WEFT_KIND_BARE_NOTICES = 2,  // It takes no sends, and a write with immediate needs no receive request
  WEFT_KIND_UNRELIABLE = 4,  // Sends and writes to one peer, with no ACKs. A message that loses a packet is dropped
  WEFT_KIND_SHARED_RECEIVES = 8,  // It has no receive ring, and takes its requests from `srq`
};

// What a request asks, and what a completion is of.
enum weft_opcode {
  WEFT_OPCODE_SEND = 1,  // Into the peer's next receive request
  WEFT_OPCODE_WRITE = 2,  // Into the peer's memory
  WEFT_OPCODE_READ = 3,  // From the peer's memory, into the segments
  WEFT_OPCODE_FETCH_ADD = 4,  // On 8 aligned bytes; the old value lands in the segments
  WEFT_OPCODE_COMPARE_SWAP = 5,  // Likewise
  WEFT_OPCODE_RECEIVED = 128,  // A send has landed
  WEFT_OPCODE_WRITTEN = 129,  // A write with immediate has landed
};

// Bits of a send request. A completion may have `IMMEDIATE`, `SOLICITED` and `GLOBAL`.
enum weft_flag {
  WEFT_FLAG_SIGNALLED = 1,  // It has a completion even if it succeeds
  WEFT_FLAG_INLINE = 2,  // Its bytes follow it, in place of segments
  WEFT_FLAG_IMMEDIATE = 4,  // A send or write carries `immediate`
  WEFT_FLAG_SOLICITED = 8,  // Its receive counts for `SOLICIT_DOORBELL`
  WEFT_FLAG_FENCE = 16,  // It waits for earlier reads and atomics
  WEFT_FLAG_WITHHOLD = 32,  // To an aggregation node: headers only
  WEFT_FLAG_SERVICE_LEVEL = 64,  // A datagram has the service level in `operand`, and takes that level's lane
  WEFT_FLAG_GLOBAL = 128,  // A datagram has a GRH. On Ethernet each has an IP header, which counts as one
};

// How a request ended. After an error its queue pair has failed, or for a datagram that was to be sent, only its sending.
enum weft_status {
  WEFT_STATUS_OK = 0,  // It succeeded
  WEFT_STATUS_MALFORMED = 1,  // Its opcode, flags or count make no sense on this queue pair
  WEFT_STATUS_BAD_LENGTH = 2,  // It is too long, or too short for what arrived
  WEFT_STATUS_LOCAL_PROTECTION = 3,  // A segment has a bad key, bounds or access, or its memory failed
  WEFT_STATUS_FLUSHED = 4,  // Its queue pair had failed
  WEFT_STATUS_REMOTE_INVALID = 5,  // The peer's queue pair does not allow it, has another MTU or holds too many reads; the receive request was too short; or an atomic is not aligned
  WEFT_STATUS_REMOTE_ACCESS = 6,  // The remote key, or its region's bounds or access, are bad
  WEFT_STATUS_REMOTE_OPERATION = 7,  // The peer's receive request was bad
  WEFT_STATUS_RETRIES = 8,  // No answer came
  WEFT_STATUS_NOT_READY = 9,  // The peer posted no receive request
  WEFT_STATUS_BAD_RESPONSE = 10,  // A read came back in one packet where several were due, or the reverse
};

// What an interrupt tells.
enum weft_event {
  WEFT_EVENT_COMPLETION = 1,  // An armed completion queue has entries
  WEFT_EVENT_CQ_OVERRUN = 2,  // A completion queue was full. It takes no more, and its queue pairs fail
  WEFT_EVENT_QP_FATAL = 3,  // A ring could not be read, a doorbell passed its end, or a completion was lost
  WEFT_EVENT_QP_ACCESS = 4,  // A peer broke a key's rules
  WEFT_EVENT_QP_REQUEST = 5,  // A peer's request was invalid
  WEFT_EVENT_SQ_DRAINED = 6,  // A queue pair has become `DRAINED`
  WEFT_EVENT_QP_ESTABLISHED = 7,  // A queue pair had its first request while it was only `CONNECTED`
  WEFT_EVENT_SRQ_LIMIT = 8,  // A shared receive queue has fallen below the limit of `ARM_SRQ`
  WEFT_EVENT_SRQ_FATAL = 9,  // Its ring could not be read, or a doorbell passed its end
  WEFT_EVENT_LAST_WQE = 10,  // A queue pair has failed, and takes no more from its shared receive queue
};

// Counts run on and wrap. One that is behind is ignored.
struct weft_doorbell {
  uint32_t handle;  // Of a queue
  uint32_t count;  // Since it was created
};
static_assert(sizeof(struct weft_doorbell) == 8, "it has no padding");

// Part of a request's buffer.
struct weft_segment {
  uint64_t address;  // As its region names it
  uint32_t bytes;  // May be 0
  uint32_t key;  // Of its region
};
static_assert(sizeof(struct weft_segment) == 16, "it has no padding");

// Opens an entry of a send ring. Segments or inline bytes follow.
struct weft_send {
  uint8_t opcode;  // `weft_opcode`
  uint8_t flags;  // Bits of `weft_flag`
  uint16_t count;  // Segments, or inline bytes
  uint32_t immediate;  // For the receiver's completion
  uint64_t id;  // Returned in its completion
  uint64_t remote_address;  // For a datagram, the number of the peer's queue pair
  uint32_t remote_key;  // For a datagram, that queue pair's key
  uint32_t peer;  // A datagram's destination; to an aggregation node, the rank that gets the result
  uint64_t operand;  // To add or to swap in; a datagram's service level; to an aggregation node, the type, and the operation times 256
  uint64_t compare;  // What a swap must find
};
static_assert(sizeof(struct weft_send) == 48, "it has no padding");

// Opens an entry of a receive ring. Segments follow.
struct weft_receive {
  uint64_t id;  // Returned in its completion
  uint32_t count;  // Segments
  uint32_t reserved;  // 0
};
static_assert(sizeof(struct weft_receive) == 16, "it has no padding");

// An entry of a completion ring.
struct weft_completion {
  uint64_t id;  // The request's
  uint64_t context;  // The queue pair's
  uint64_t time;  // `CLOCK` when it was made
  uint32_t bytes;  // Of the message
  uint32_t immediate;  // If `flags` says so
  uint32_t count;  // Requests of its ring that have ended, this one included; or that the NIC has taken from a shared receive queue
  uint32_t source;  // The sender's address
  uint32_t source_number;  // A datagram's source queue pair
  uint8_t opcode;  // `weft_opcode`
  uint8_t status;  // `weft_status`
  uint8_t flags;  // Bits of `weft_flag`
  uint8_t reserved[15];  // 0
  uint8_t service_level;  // Of a datagram that has landed
  uint8_t phase;  // 1 on the ring's first lap, 0 on its second, and so on
};
static_assert(sizeof(struct weft_completion) == 64, "it has no padding");

// Gives the NIC what it needs of its host.
struct weft_open_command {
  uint64_t contexts;  // Bus address of the memory that cache misses read
  uint64_t context_bytes;  // At least 4,096
  uint64_t interrupts;  // Events are written to this bus address; with 0, they queue and raise the line
};
static_assert(sizeof(struct weft_open_command) == 24, "it has no padding");

// Names one object.
struct weft_handle_command {
  uint32_t handle;  // Or a key
  uint32_t value;  // If the command takes one
};
static_assert(sizeof(struct weft_handle_command) == 8, "it has no padding");

// Changes one attribute of a queue pair.
struct weft_modification {
  uint32_t handle;  // Of the queue pair
  uint32_t attribute;  // `weft_attribute`
  uint32_t value;  // Its new value
};
static_assert(sizeof(struct weft_modification) == 12, "it has no padding");

// Memory that requests may name.
struct weft_region {
  uint64_t address;  // Where it starts, for software and peers
  uint64_t bus_address;  // Where it starts, for DMA
  uint64_t bytes;  // At least 1
  uint32_t domain;  // Only queue pairs of this protection domain may use it
  uint32_t access;  // Bits of `weft_access`
};
static_assert(sizeof(struct weft_region) == 32, "it has no padding");

// A completion queue.
struct weft_cq_command {
  uint64_t ring;  // Bus address; zeroed
  uint64_t record;  // Bus address of 4 bytes in which software counts the entries that it has taken
  uint64_t entries;  // A power of two
};
static_assert(sizeof(struct weft_cq_command) == 24, "it has no padding");

// An event waits for so many entries, but no longer than the period.
struct weft_moderation {
  uint32_t handle;  // Of a completion queue
  uint32_t count;  // With 0, the period alone decides
  uint32_t period_ns;  // May be 0 only if the count is 0 or 1
};
static_assert(sizeof(struct weft_moderation) == 12, "it has no padding");

// A queue pair. Entries and strides are powers of two, and a ring may have no entries.
struct weft_qp_command {
  uint64_t send_ring;  // Bus address
  uint64_t receive_ring;  // Bus address
  uint64_t context;  // Copied into its completions
  uint32_t send_entries;  // Requests that the ring holds
  uint32_t send_stride;  // At least 64
  uint32_t receive_entries;  // Requests that the ring holds
  uint32_t receive_stride;  // At least 32
  uint32_t send_cq;  // Handle
  uint32_t receive_cq;  // Handle
  uint32_t domain;  // Its protection domain
  uint32_t flags;  // Bits of `weft_kind`
  uint32_t srq;  // Handle, with `SHARED_RECEIVES`
  uint32_t reserved;  // Not used
};
static_assert(sizeof(struct weft_qp_command) == 64, "it has no padding");

// A shared receive queue (SRQ). Entries and stride are powers of two.
struct weft_srq_command {
  uint64_t ring;  // Bus address
  uint32_t entries;  // Requests that the ring holds
  uint32_t stride;  // At least 32
  uint32_t domain;  // The protection domain of its requests' keys
  uint32_t reserved;  // Not used
};
static_assert(sizeof(struct weft_srq_command) == 24, "it has no padding");

// Where a queue pair's packets go. One for datagrams uses `port`, `number`, `mtu`, `lane` and `key`.
struct weft_connection {
  uint32_t handle;  // Of the queue pair
  uint32_t port;  // From 0
  uint32_t number;  // That arriving packets name; unique for this port and peer
  uint32_t peer;  // Its address
  uint32_t peer_number;  // The `number` at the other end
  uint32_t psn;  // The first that it expects; 24 bits
  uint32_t mtu;  // From 8; 0 is the NIC's
  uint32_t lane;  // Below `LANES`
  uint32_t not_ready_ns;  // The wait that its receiver-not-ready NAKs ask for; 0 is 10 us
  uint32_t key;  // That arriving datagrams must have
  uint32_t to_aggregation;  // 1 if the peer is an aggregation node, whose segments are of `mtu`
};
static_assert(sizeof(struct weft_connection) == 44, "it has no padding");

// How a queue pair sends.
struct weft_sending {
  uint32_t handle;  // Of the queue pair
  uint32_t psn;  // The first that it sends; 24 bits
  uint32_t timeout_ns;  // At least 1,000. With 0, this and the next two are the NIC's own
  uint32_t retries;  // Timeouts in a row that it survives; up to 1,000
  uint32_t not_ready_retries;  // Receiver-not-ready NAKs in a row that it survives; all ones is any number
  uint32_t reads;  // Reads and atomics that may be outstanding; more than `MAX_READS` counts as that
};
static_assert(sizeof(struct weft_sending) == 24, "it has no padding");
