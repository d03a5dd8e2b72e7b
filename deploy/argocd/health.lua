-- Argo CD's health of a DaemonSet, with the verdict of its guard. It needs none of Lua's libraries.

local annotations = obj.metadata.annotations or {}
local status = obj.status or {}

local function health(word, message)
  return { status = word, message = message }
end

-- The reasons of the guard's status condition. A failure counts only with its annotation, since for a moment the
-- condition can be about the template before.
local health_by_reason = {
  GuardMalformed = "Progressing",
  GuardStarting = "Progressing",
  GuardUpdating = "Progressing",
  GuardSoaking = "Progressing",
  GuardInDoubt = "Progressing",
  GuardRollingBack = "Progressing",
  GuardRolledBack = "Progressing",
  GuardHalted = "Progressing",
  GuardHeld = "Progressing",
  GuardWaiting = "Suspended",
  GuardPaused = "Suspended",
}

local condition
for _, found in ipairs(status.conditions or {}) do
  if health_by_reason[found.reason] then
    condition = found
  end
end

local failed = annotations["rollcall.internal/failed"]
if failed and failed == annotations["deprecated.daemonset.template.generation"] then
  return health("Degraded", condition and condition.message or "The template failed its guarded rollout")
end
if (status.observedGeneration or 0) < (obj.metadata.generation or 0) then
  return health("Progressing", "Waiting for the controller to see the change")
end
if condition then
  return health(health_by_reason[condition.reason], condition.message)
end

local is_on_delete = obj.spec.updateStrategy and obj.spec.updateStrategy.type == "OnDelete"
if is_on_delete and not annotations["rollcall.internal/waves"] then
  return health("Healthy", "Its pods are updated as they are deleted")
end
local desired = status.desiredNumberScheduled or 0
local updated, available = status.updatedNumberScheduled or 0, status.numberAvailable or 0
if updated < desired then
  return health("Progressing", updated .. " of " .. desired .. " pods have been updated")
end
if available < desired then
  return health("Progressing", available .. " of " .. desired .. " updated pods are available")
end
return health("Healthy", "Rolled out")
