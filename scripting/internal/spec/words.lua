---@meta _
-- The words of specs, for the Lua language server.
-- luacheck: ignore

---Groups tests.
---@param name string
---@param body fun()
function describe(name, body) end

---Declares a test.
---@param name string
---@param body fun()
function it(name, body) end

---Lists a test without running it.
---@param name string
---@param body? fun()
function pending(name, body) end

---Runs before each test of this group.
---@param body fun()
function before_each(body) end

---Runs after each test of this group.
---@param body fun()
function after_each(body) end

---@class SpecAssertion
---@field [string] SpecAssertion
---@overload fun(...: any): any

---@class SpecAssert: SpecAssertion
---@field equal fun(expected: any, actual: any, message?: string)
---@field same fun(expected: any, actual: any, message?: string) Compares tables by content.
---@field near fun(expected: number, actual: number, tolerance: number, message?: string)
---@field matches fun(pattern: string, actual: string?, ...: any)
---@field truthy fun(value: any, message?: string)
---@field falsy fun(value: any, message?: string)
---@field is_true fun(value: any, message?: string)
---@field is_false fun(value: any, message?: string)
---@field is_nil fun(value: any, message?: string)
---@field has_error fun(f: function, expected?: any, message?: string)
---@overload fun(value: any, ...: any): any
assert = {}

---Records calls, for `assert.spy`.
---@type { new: (fun(f?: function): any), on: (fun(holder: table, name: string): any) }
spy = nil
