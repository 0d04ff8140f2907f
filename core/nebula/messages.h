// The struct of every Nebula message. codec.cc says which id has which.
#pragma once

// IWYU pragma: begin_exports
#include "core/nebula/entity_messages.h"
#include "core/nebula/far_messages.h"
#include "core/nebula/portal_messages.h"
#include "core/nebula/request_messages.h"
#include "core/nebula/session_messages.h"
#include "core/nebula/spawn.h"
#include "core/nebula/state_batch.h"
#include "core/nebula/transfer.h"
#include "core/nebula/world_messages.h"
// IWYU pragma: end_exports
